# @package _global_
defaults:
  - override /methods: [lejepa, random, pca, varimax, fastica, exact_l1, exact_l1_count, dsreg_shuffled, dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, conditions, sparsity, flags]

dsreg:
  whiten: false

experiment:
  report: dsreg.experiments.exhibits.regimes.table5
  sweeps:
    - {benchmark: "diverse,chain", benchmark.n_latents: 8, seed: range(10)}
