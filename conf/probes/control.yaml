control:
  _target_: dsreg.experiments.probes.control.Control
