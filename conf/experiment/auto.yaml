# @package _global_
defaults:
  - override /methods: [dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, flags]

samples:
  test: 2000

experiment:
  report: dsreg.experiments.exhibits.auto.figure
  sweeps:
    - benchmark: "diverse,nested,minimal,chain,banded,interacting,identical"
      benchmark.n_latents: "8,16"
      samples.fit: "2000,6000,20000"
      seed: range(10)
    - benchmark: triangular
      benchmark.n_latents: "8,16"
      benchmark.strength: 1.0
      encoder: orbit
      samples.fit: "2000,6000,20000"
      seed: range(10)
    - panel: successors
      benchmark: identical
      benchmark.n_latents: "8,16"
      benchmark.rho: "[0.95,0.8]"
      methods: "[dsreg_paper,dsreg_successors,oracle]"
      samples.fit: "2000,6000,20000"
      seed: range(10)
    - benchmark: dsprites
      encoder: dsprites_wide
      samples.fit: "2000,6000,10000"
      seed: range(10)
    - benchmark: "visual_factors,object_scenes,shapes3d"
      samples.fit: "2000,6000,10000"
      seed: range(10)
