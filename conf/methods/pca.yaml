pca:
  _target_: dsreg.experiments.methods.latent_only.pca
  _partial_: true
