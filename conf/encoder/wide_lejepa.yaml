# LeJEPA with as many outputs as checkpoints commonly have, whatever the number of factors.
defaults:
  - parts/shapes3d@_here_
  - _self_

_target_: dsreg.experiments.encoders.conv.ConvEncoder
hidden: 256
width: 192
objective:
  _target_: dsreg.experiments.encoders.lejepa.LeJEPA
  weight: 0.05
  slices: 256
recipe:
  steps: 1000
  batch: 128
