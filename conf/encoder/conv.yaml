# For frames of moving objects, such as the environments'. It trains on the world's own frames and actions.
_target_: dsreg.experiments.encoders.keypoints.KeypointEncoder
convs: [[16, 2, 2], [16, 3, 1], [16, 3, 1]] # channels, kernel, stride
keypoints: 16
spare: 3 # outputs beyond the number of latents, which are dropped after training
horizon: 5 # steps between the frames of a pair
pick_pairs: 4096
objective:
  _target_: dsreg.experiments.encoders.keypoints.Predictable
recipe:
  _target_: dsreg.experiments.encoders.training.Recipe
  steps: 800
  batch: 64
  lr: 0.01
  muon_lr: 0.02
  bf16: true
  restarts: 1
  held_out: 512
