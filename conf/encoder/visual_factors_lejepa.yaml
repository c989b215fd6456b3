_target_: dsreg.experiments.encoders.conv.ConvEncoder
convs: [[16, 8, 8]] # channels, kernel, stride
width: 8
objective:
  _target_: dsreg.experiments.encoders.lejepa.LeJEPA
  weight: 0.01
recipe:
  _target_: dsreg.experiments.encoders.training.Recipe
  steps: 400
  batch: 128
  lr: 0.01
  bf16: true
  restarts: 1
  held_out: 1024
