exact_log_count:
  _target_: dsreg.experiments.methods.exact.exact
  _partial_: true
  criterion: log_count
  anchors: 128
  noise: 0.0
