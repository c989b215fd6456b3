# For strongly nonlinear worlds, such as benchmark=triangular benchmark.strength=1.
defaults:
  - mlp
  - _self_

hidden: [128, 128]
objective:
  weight: 7.0e-4
recipe:
  steps: 2400
  batch: 1024
  muon_lr: 0.04
  weight_decay: 0.03
  bf16: true
