# @package _global_
defaults:
  - override /methods: [exact_l1]
  - override /probes: [recovery, conditions]

dsreg:
  whiten: false

experiment:
  report: dsreg.experiments.exhibits.regimes.figure8
  sweeps:
    - panel: criteria
      benchmark: diverse,minimal
      methods: "[exact_l1,exact_sqrt,exact_log,exact_log_count,exact_count,exact_l1_count]"
      seed: range(10)
    - panel: anchors
      benchmark: diverse,minimal
      methods.exact_l1.anchors: 8,32,128,512
      seed: range(10)
