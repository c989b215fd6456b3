# @package _global_
defaults:
  - override /methods: [lejepa, dsreg_shuffled, dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, few_shot, editing, raw_x, flags]

experiment:
  report: dsreg.experiments.exhibits.learned.figure10
  sweeps:
    - {benchmark: triangular, seed: range(10)}
