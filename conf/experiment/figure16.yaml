report: dsreg.experiments.exhibits.shapes3d.figure16
sweeps:
  - {benchmark: shapes3d, probes: "[recovery,correlations,sweeps,flags]", seed: 0}
