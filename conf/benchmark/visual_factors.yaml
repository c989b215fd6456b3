# @package _global_
defaults:
  - override /encoder: visual_factors_lejepa
  - override /methods: [lejepa, pca, varimax, fastica, dsreg_shuffled, dsreg_paper, dsreg_auto, oracle]
  - override /probes: [recovery, few_shot, editing, control, rollout, surprise, flags]

benchmark:
  _target_: dsreg.benchmarks.pixels.scenes.VisualFactors
  rho: 0.95
  link: sigmoid # from a latent to what is drawn; or linear
  imbalance: 1 # in training, how many times rarer the top of every second latent's range is than its bottom
  correlation: 0 # in training, of latents 2i and 2i + 1
