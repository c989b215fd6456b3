# The embedding as it is, for an encoder that is not LeJEPA.
unrotated:
  _target_: dsreg.experiments.methods.latent_only.unrotated
  _partial_: true
