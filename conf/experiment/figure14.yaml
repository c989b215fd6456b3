report: dsreg.experiments.exhibits.scenes.figure14
sweeps:
  - &visual {benchmark: visual_factors, encoder: visual_factors_muon, seed: range(5)}
  - {benchmark: object_scenes, seed: range(5)}
  - benchmark: object_scenes
    benchmark.imbalance: 10,100
    <<: &shared
      methods: "[lejepa,fastica,dsreg_shuffled,dsreg_paper,dsreg_auto,oracle]"
      probes: "[recovery,flags]"
      seed: range(5)
  - {benchmark.imbalance: "10,100", <<: [*visual, *shared]}
  - {benchmark: object_scenes, benchmark.correlation: "0.3,0.6", <<: *shared}
  - {benchmark.correlation: "0.3,0.6", <<: [*visual, *shared]}
