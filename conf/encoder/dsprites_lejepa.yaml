defaults:
  - parts/dsprites@_here_
  - _self_

_target_: dsreg.experiments.encoders.conv.ConvEncoder
objective:
  _target_: dsreg.experiments.encoders.lejepa.LeJEPA
  weight: 0.01
recipe:
  steps: 1500
  batch: 64
