# @package _global_
# Your own labelled data: see docs/compositions.md.
defaults:
  - override /encoder: stored
  - override /methods: [unrotated, pca, varimax, fastica, dsreg_paper, dsreg_auto, oracle]

benchmark:
  _target_: dsreg.benchmarks.recording.Recording
  path: null
  # The keys, or a table's columns, that hold each part. null reads a part under its own name if the file has it.
  x: x
  z: z
  h: null
  episodes: null
  actions: null
  test_share: 0.2

samples: # upper limits
  fit: 80000
  test: 20000
