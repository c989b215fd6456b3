report: dsreg.experiments.reports.scenes.figure14
sweeps:
  - {benchmark: "visual_factors,object_scenes", seed: range(5)}
  - benchmark: visual_factors
    benchmark.imbalance: 10,100
    <<: &shared
      methods: "[lejepa,fastica,dsreg_shuffled,dsreg_paper,dsreg_auto,oracle]"
      probes: "[recovery]"
      seed: range(5)
  - {benchmark: object_scenes, benchmark.imbalance: "10,100", <<: *shared}
  - {benchmark: visual_factors, benchmark.correlation: "0.3,0.6", <<: *shared}
  - {benchmark: object_scenes, benchmark.correlation: "0.3,0.6", <<: *shared}
