alignment_bound:
  _target_: dsreg.experiments.probes.encoder_controls.AlignmentBound
