report: dsreg.experiments.exhibits.grids.table7
sweeps:
  - &shapes3d
    benchmark: shapes3d
    methods: "[lejepa,fastica,sparse_ica,joint_diagonalisation,dsreg_paper,dsreg_auto,dsreg_shuffled,neighbourhood_shapes,oracle]"
    probes: "[recovery,flags]"
    seed: range(15)
  - &dsprites
    <<: *shapes3d
    seed: range(10)
    benchmark: dsprites
    methods.sparse_ica.knee: 16
  - <<: *dsprites
    encoder: dsprites_wide
    methods: "[unrotated,fastica,sparse_ica,joint_diagonalisation,dsreg_paper,dsreg_auto,dsreg_shuffled,neighbourhood_shapes,oracle]"
