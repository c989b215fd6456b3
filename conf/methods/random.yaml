random:
  _target_: dsreg.experiments.methods.latent_only.random_rotation
  _partial_: true
