count:
  _target_: dsreg.experiments.probes.count.Count
