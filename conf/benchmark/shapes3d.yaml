# @package _global_
defaults:
  - override /encoder: shapes3d_lejepa
  - override /methods: [lejepa, fastica, dsreg_shuffled, dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, disentanglement, correlations, flags]

benchmark:
  _target_: dsreg.benchmarks.pixels.shapes3d.Shapes3D
  rho: 0.95
  source: stand-in # or official: DeepMind's file
  path: null # of the official file; null downloads it
