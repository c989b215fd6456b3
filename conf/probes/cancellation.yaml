cancellation:
  _target_: dsreg.experiments.probes.structure.Cancellation
