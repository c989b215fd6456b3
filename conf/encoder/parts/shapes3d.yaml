# The trunk and the optimiser that all encoders of 3DShapes share.
convs: [[32, 8, 8], [64, 2, 2]] # channels, kernel, stride
recipe:
  _target_: dsreg.experiments.encoders.training.Recipe
  lr: 0.01
  muon_lr: 0.02
  bf16: true
  restarts: 1
  held_out: 1024
