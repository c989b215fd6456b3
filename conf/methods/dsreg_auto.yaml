dsreg_auto:
  _target_: dsreg.experiments.methods.estimated.auto
  _partial_: true
