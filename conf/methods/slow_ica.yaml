slow_ica:
  _target_: dsreg.experiments.methods.wide.slow_ica
  _partial_: true
