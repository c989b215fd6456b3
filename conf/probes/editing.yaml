editing:
  _target_: dsreg.experiments.probes.editing.Editing
