# @package _global_
defaults:
  - override /methods: [exact_l1, dsreg_paper]
  - override /probes: [recovery, conditions, cancellation, flags]

dsreg:
  whiten: false

experiment:
  report: dsreg.experiments.exhibits.theorems.figure12
  sweeps:
    - &main
      panel: main
      benchmark: banded,nested_banded
      benchmark.n_latents: 8,32
      benchmark.gamma: 0.0,0.1,0.35,1.0
      seed: range(10)
    - {<<: *main, benchmark.n_latents: 16, methods: "[exact_l1,dsreg_paper,dsreg_auto]"}
    - {<<: *main, panel: earlier, benchmark: "diverse,nested", benchmark.n_latents: "8,16,32"}
