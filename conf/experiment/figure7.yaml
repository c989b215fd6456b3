# @package _global_
defaults:
  - override /methods: [lejepa, exact_l1]
  - override /probes: [recovery, conditions, pair_span]

dsreg:
  whiten: false
samples:
  fit: 1000 # only the anchors are used

# The count follows where ℓ1 falls short. On the chain the hard count's search is slow at large N.
experiment:
  report: dsreg.experiments.exhibits.regimes.figure7
  sweeps:
    - benchmark: diverse,nested
      benchmark.n_latents: 8,16,32,64,128
      seed: range(10)
    - benchmark: minimal
      benchmark.n_latents: 8,16,32,64,128
      methods: "[lejepa,exact_l1,exact_l1_count]"
      seed: range(10)
    - benchmark: identical
      benchmark.n_latents: 8,16,32,64,128
      seed: range(10)
    - benchmark: chain
      benchmark.n_latents: 8,16,32,64,128
      methods: "[lejepa,exact_l1,exact_log_count]"
      seed: range(10)
