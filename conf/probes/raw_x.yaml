raw_x:
  _target_: dsreg.experiments.probes.encoder_controls.RawObservations
