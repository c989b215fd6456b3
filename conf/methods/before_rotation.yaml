before_rotation:
  _target_: dsreg.experiments.methods.wide.before_rotation
  _partial_: true
