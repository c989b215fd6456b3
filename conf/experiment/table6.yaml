report: dsreg.experiments.reports.environments.table6
sweeps:
  - {benchmark: "tworoom,pusht,fetchslide", seed: range(10)}
