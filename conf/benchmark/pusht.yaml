# @package _global_
defaults:
  - override /methods: [lejepa, random, pca, varimax, fastica, dsreg_shuffled, dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, editing, compositional, control, rollout, surprise, flags]

benchmark:
  _target_: dsreg.benchmarks.environments.pusht.PushT
  state: pose # or full, with the agent's velocity
  frames: 1 # or 2: the previous frame and the current one
  camera: top # or rolled
  action_noise: 0.1 # of the policy, on actions in [-1, 1]
  cache:
    _target_: dsreg.experiments.run.cache.cached
    _partial_: true

samples:
  fit: 16000
  test: 4000

# The camera and these two were chosen after seeing results: see docs/environments.md.
dsreg:
  whiten: false
  pool: 4
