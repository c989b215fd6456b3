# @package _global_
defaults:
  - override /encoder: dsprites_lejepa
  - override /methods: [lejepa, fastica, dsreg_shuffled, dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, correlations, flags]

benchmark:
  _target_: dsreg.benchmarks.pixels.dsprites.DSprites
  rho: 0.95
  source: stand-in # or official: DeepMind's file
  path: null # of the official file; null downloads it
