correlations:
  _target_: dsreg.experiments.probes.factors.Correlations
