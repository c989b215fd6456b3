defaults:
  - parts/dsprites@_here_
  - _self_

_target_: dsreg.experiments.encoders.slow.SlowEncoder
width: 64
pick_pairs: ${budget:16384,256}
objective:
  _target_: dsreg.experiments.encoders.slow.SlowFeatures
recipe:
  steps: ${budget:1300,10}
  batch: 128
