# @package _global_
defaults:
  - override /encoder: mlp

benchmark:
  _target_: dsreg.benchmarks.synthetic.triangular.TriangularWorld
  n_latents: 8
  strength: 0.08
  rho: 0.95
