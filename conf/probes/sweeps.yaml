sweeps:
  _target_: dsreg.experiments.probes.factors.Sweeps
