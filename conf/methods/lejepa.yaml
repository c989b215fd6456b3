lejepa:
  _target_: dsreg.experiments.methods.latent_only.unrotated
  _partial_: true
