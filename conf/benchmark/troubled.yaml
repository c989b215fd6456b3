# @package _global_
defaults:
  - override /encoder: stored
  - override /methods: [dsreg_paper, dsreg_auto]
  - override /probes: [recovery, flags]

benchmark:
  _target_: dsreg.benchmarks.synthetic.troubled.TroubledWorld
  family: null # drawn from the seed, like the troubles
  troubles: null

samples:
  fit: 4000
  test: 2000
