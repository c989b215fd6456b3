ceiling:
  _target_: dsreg.experiments.methods.wide.Ceiling
