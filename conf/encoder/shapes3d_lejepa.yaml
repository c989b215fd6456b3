defaults:
  - parts/shapes3d@_here_
  - _self_

_target_: dsreg.experiments.encoders.conv.ConvEncoder
objective:
  _target_: dsreg.experiments.encoders.lejepa.LeJEPA
  weight: 0.04 # at 0.02 a power of another factor often takes the place of shape
recipe:
  steps: 1500
  batch: 128
  retries: 3 # while a factor is lost
  checkpoints: 10 # for the joint schedule
