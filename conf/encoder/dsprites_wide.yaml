defaults:
  - parts/dsprites@_here_
  - _self_

_target_: dsreg.experiments.encoders.slow.SlowEncoder
width: 64
pick_pairs: 16384
objective:
  _target_: dsreg.experiments.encoders.slow.SlowFeatures
recipe:
  steps: 1300
  batch: 128
