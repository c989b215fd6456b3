# The posterior means as they are. It goes with an encoder named *_beta_vae, and dsreg.whiten=false.
beta_vae:
  _target_: dsreg.experiments.methods.latent_only.unrotated
  _partial_: true
