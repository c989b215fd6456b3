report: dsreg.experiments.exhibits.dsprites.figure18
sweeps:
  - {benchmark: dsprites, seed: range(10)}
  - benchmark: dsprites
    encoder: dsprites_wide
    methods: "[unrotated,fastica,dsreg_shuffled,dsreg_paper,dsreg_auto,oracle]"
    seed: range(10)
  - encoder: dsprites_beta_vae
    methods: "[beta_vae]"
    <<: &vae
      benchmark: dsprites
      dsreg.whiten: false
      probes: "[recovery,correlations,reconstruction]"
      seed: range(10)
  - {encoder: dsprites_beta_tcvae, methods: "[beta_tcvae]", <<: *vae}
