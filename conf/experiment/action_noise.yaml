# Chooses Figure 4's action noise, which figure4.yaml then holds. Its seeds are none of those that are reported.
report: dsreg.experiments.exhibits.environments.action_noise
sweeps:
  - benchmark: tworoom,fetchslide
    <<: &shared
      ++benchmark.action_noise: 0.1,0.2,0.3,0.5
      methods: "[oracle]"
      probes: "[recovery,control,rollout,surprise]"
      seed: range(1000,1004)
  - {benchmark: pusht, benchmark.state: full, benchmark.action_noise: "0.1,0.2,0.3,0.5,0.7,1.0", <<: *shared}
