report: dsreg.experiments.exhibits.environments.table6
sweeps:
  - {benchmark: "tworoom,pusht,fetchslide", seed: range(10)}
