# @package _global_
defaults:
  - override /methods: [lejepa, exact_l1]
  - override /probes: [recovery, conditions, pair_span]

dsreg:
  whiten: false

experiment:
  report: dsreg.experiments.exhibits.regimes.figure9
  sweeps:
    - benchmark: diverse,identical
      methods.exact_l1.noise: 0.0,0.05,0.1,0.2
      seed: range(10)
