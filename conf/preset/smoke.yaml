# @package _global_
# Everything at a size that only shows that it runs. `dsreg reproduce` also cuts each numeric sweep to its first value.
# These are upper limits on whichever of the settings a run has; a list replaces a list. Your own overrides are exempt.
smoke:
  samples.fit: 600 # the paper's cut of 384 columns needs 577 rows
  samples.test: 300
  benchmark.n_latents: 8
  encoder.recipe.steps: 5
  encoder.recipe.restarts: 2
  encoder.recipe.checkpoints: 2
  encoder.recipe.held_out: 128
  encoder.pick_pairs: 256
  encoder.size: 28
  encoder.width: 16
  methods.joint.steps: 5
  methods.joint_refit.steps: 5
  probes.stability.thresholds: [0.02, 0.6]
  probes.stability.errors: [0.001, 0.5]
