report: dsreg.experiments.exhibits.scenes.figure5
sweeps:
  - panel: a
    benchmark: visual_factors,object_scenes
    ++benchmark.link: linear
    probes: "[recovery,flags]"
    seed: range(15)
  - {panel: earlier, benchmark: "visual_factors,object_scenes", seed: range(10)} # Table 3's runs
  # One world to a sweep: Hydra checks a single width against the default encoder if the world is swept.
  - &wide
    panel: b
    benchmark: visual_factors
    benchmark.link: linear
    encoder.width: 8,16,32
    dsreg.n_components: 8
    methods: "[lejepa,fastica,dsreg_shuffled,dsreg_paper,dsreg_auto,dsreg_successors,cut_oracle,oracle]"
    probes: "[recovery,flags]"
    seed: range(5)
  - {<<: *wide, benchmark: object_scenes, encoder.width: 8}
  - &long
    <<: *wide
    benchmark: object_scenes
    encoder: object_scenes_wide
    encoder.width: 16
    dsreg.n_anchors: 10000
  - {<<: *long, encoder.width: 32, encoder.objective.weight: 0.018}
  - {<<: *wide, panel: c, benchmark: object_scenes, encoder.width: "16,32"}
