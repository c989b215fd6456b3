recovery:
  _target_: dsreg.experiments.probes.recovery.Recovery
