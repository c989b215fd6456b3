factored:
  _target_: dsreg.experiments.methods.scaling.in_mode
  _partial_: true
  mode: factored
  neighbours_per_latent: 1.5
