# @package _global_
defaults:
  - override /methods: [exact_l1, dsreg_paper, dsreg_auto]
  - override /probes: [recovery, conditions, cancellation, flags]

dsreg:
  whiten: false

experiment:
  report: dsreg.experiments.exhibits.theorems.figure12
  sweeps:
    - benchmark: diverse,nested
      benchmark.n_latents: 8,16,32
      benchmark.gamma: 0.0,0.1,0.35,1.0
      seed: range(10)
