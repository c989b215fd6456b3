# dsreg.n_components tells the baselines the true count. Auto is told nothing, and ignores the group `dsreg`.
report: dsreg.experiments.exhibits.wide.tables
sweeps:
  - &scenes
    benchmark: object_scenes
    encoder: wide_lejepa
    samples.episode_length: 50
    dsreg.n_components: 8
    <<: &shared
      samples.fit: 10000
      samples.test: 2500
      methods: "[auto_recording,auto_rows,before_rotation,fastica,slow_ica,dsreg_paper,ceiling]"
      probes: "[recovery,count]"
      seed: range(5)
  - &shapes {<<: *scenes, benchmark: shapes3d, dsreg.n_components: 6}
  - &tworoom
    benchmark: tworoom
    encoder: wide_lejepa
    dsreg.n_components: 2
    dsreg.whiten: true
    dsreg.pool: 16
    <<: *shared
  - {<<: *tworoom, encoder: resnet18}
  # Auto finds no clear count here and keeps more than six, which makes a match easier. So the baselines get as many.
  - {<<: *shapes, encoder: dinov2, dsreg.n_components: 9, seed: range(3)}
