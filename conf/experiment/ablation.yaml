report: dsreg.experiments.exhibits.environments.ablation
sweeps:
  - benchmark: tworoom,pusht
    benchmark.camera: top,rolled
    dsreg.pool: 4,8,16
    <<: &shared
      methods: "[lejepa,dsreg_paper,dsreg_auto,oracle]"
      probes: "[recovery,editing,flags]"
      seed: range(5)
  - benchmark: fetchslide
    benchmark.camera: top,front,oblique,stock
    dsreg.pool: 4,8,16
    <<: *shared
  - benchmark: tworoom,pusht,fetchslide
    dsreg.whiten: true
    <<: *shared
