# The action noises are those that action_noise.yaml chooses.
report: dsreg.experiments.exhibits.environments.figure4
sweeps:
  - &main
    panel: main
    benchmark: pusht
    benchmark.state: full
    benchmark.action_noise: 0.7
    methods: "[lejepa,fastica,dsreg_shuffled,dsreg_paper,dsreg_auto,oracle]"
    seed: range(10)
  - <<: *main
    panel: earlier
    benchmark.state: pose,full
    benchmark.action_noise: 0.1
    methods: "[lejepa,dsreg_paper,oracle]"
    probes: "[recovery,control,rollout,surprise]"
  # Control in FetchSlide's simulator is slow. Table 6 has the other methods in this setting.
  - panel: main
    benchmark: tworoom,fetchslide
    methods: "[lejepa,dsreg_shuffled,dsreg_paper]"
    probes: "[recovery,editing,control,rollout,surprise]"
    seed: range(10)
