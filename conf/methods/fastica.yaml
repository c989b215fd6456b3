fastica:
  _target_: dsreg.experiments.methods.latent_only.fastica
  _partial_: true
