report: dsreg.experiments.exhibits.scenes.table3
sweeps:
  - {benchmark: "visual_factors,object_scenes", seed: range(10)}
