report: dsreg.experiments.reports.scenes.figure13
sweeps:
  - {benchmark: "visual_factors,object_scenes", seed: range(10)}
