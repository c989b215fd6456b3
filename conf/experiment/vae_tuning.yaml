# Chooses each VAE's β, which conf/encoder/*vae.yaml then hold. Its seeds are none of those that are reported.
report: dsreg.experiments.exhibits.grids.vae_tuning
sweeps:
  - benchmark: shapes3d
    encoder: shapes3d_beta_vae
    methods: "[beta_vae]"
    <<: &shared
      encoder.beta: 1,4,16
      encoder.recipe.steps: 1000
      dsreg.whiten: false
      probes: "[recovery,reconstruction]"
      seed: range(1000,1003)
  - {benchmark: shapes3d, encoder: shapes3d_beta_tcvae, methods: "[beta_tcvae]", <<: *shared}
  - {benchmark: dsprites, encoder: dsprites_beta_vae, methods: "[beta_vae]", <<: *shared}
  - {benchmark: dsprites, encoder: dsprites_beta_tcvae, methods: "[beta_tcvae]", <<: *shared}
