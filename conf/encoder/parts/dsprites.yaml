# The trunk that all encoders of dSprites share, and their default optimiser.
convs: [[16, 8, 4], [48, 4, 2], [48, 1, 1]] # channels, kernel, stride
moments: true
recipe:
  _target_: dsreg.experiments.encoders.training.Recipe
  lr: 0.01
  muon_lr: 0.02
  bf16: true
  restarts: 1
  held_out: 1024
