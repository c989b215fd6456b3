# @package _global_
defaults:
  - override /methods: [lejepa, random, pca, varimax, fastica, dsreg_shuffled, dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, editing, flags]

benchmark:
  _target_: dsreg.benchmarks.environments.fetchslide.FetchSlide
  camera: top # or front, oblique, stock
  action_noise: 0.1 # of the policy, on actions in [-1, 1]
  cache:
    _target_: dsreg.experiments.run.cache.cached
    _partial_: true

samples:
  fit: 6000
  test: 1500

# The camera and these two were chosen after seeing results: see docs/environments.md.
dsreg:
  whiten: false
  pool: 4
