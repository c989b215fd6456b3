# @package _global_
# Sized for two cores; preset=gpu_scaling has the paper's sizes. Figure 6 shares these runs.
defaults:
  - override /benchmark: banded
  - override /methods: [lejepa, materialised, factored, sampled, dsreg_auto]
  - override /probes: [recovery, flags]

samples:
  fit: 20000
  test: 2000
dsreg:
  n_anchors: 256

experiment:
  report: dsreg.experiments.exhibits.scaling.table1
  sweeps:
    - {benchmark.n_latents: 128, dsreg.n_anchors: 256, seed: range(10)}
    - {benchmark.n_latents: 256, dsreg.n_anchors: 64, seed: range(3)}
    - {benchmark.n_latents: 512, dsreg.n_anchors: 16, samples.fit: 24576, seed: range(3)}
    - {benchmark.n_latents: 1024, samples.fit: 49152, samples.test: 5000, methods: "[lejepa,dsreg_auto]", seed: range(2)}
    - {benchmark.n_latents: 2048, samples.fit: 98304, samples.test: 5000, methods: "[lejepa,dsreg_auto]", seed: 0}
