varimax:
  _target_: dsreg.experiments.methods.latent_only.varimax
  _partial_: true
