report: dsreg.experiments.exhibits.scenes.figure13
sweeps:
  - {benchmark: "visual_factors,object_scenes", seed: range(10)}
