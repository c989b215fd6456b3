report: dsreg.experiments.exhibits.shapes3d.table4
sweeps:
  - {benchmark: shapes3d, seed: range(15)}
  - encoder: shapes3d_beta_vae
    methods: "[beta_vae]"
    <<: &vae
      benchmark: shapes3d
      dsreg.whiten: false
      probes: "[recovery,disentanglement,correlations,reconstruction]"
      seed: range(15)
  - {encoder: shapes3d_beta_tcvae, methods: "[beta_tcvae]", <<: *vae}
