# @package _global_
defaults:
  - override /methods: [lejepa]
  - override /probes: [conditions, stability]

dsreg:
  whiten: false

experiment:
  report: dsreg.experiments.exhibits.theorems.figure11
  sweeps:
    - {panel: nonlinear, benchmark: diverse, benchmark.n_latents: "4,8,16", seed: range(10)}
    - {panel: linear, benchmark: diverse, benchmark.gamma: 0.0, benchmark.n_latents: "4,8,16", seed: range(10)}
