# The posterior means as they are. It goes with an encoder named *_beta_tcvae, and dsreg.whiten=false.
beta_tcvae:
  _target_: dsreg.experiments.methods.latent_only.unrotated
  _partial_: true
