sampled:
  _target_: dsreg.experiments.methods.scaling.in_mode
  _partial_: true
  mode: sampled
  neighbours_per_latent: 1.5
