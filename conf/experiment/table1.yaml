# @package _global_
# The paper's protocol, at the widths that two cores afford; preset=gpu_scaling has the others. Figure 6 shares these runs.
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
    - {benchmark.n_latents: "128,256", dsreg.n_anchors: 256, seed: range(3)}
