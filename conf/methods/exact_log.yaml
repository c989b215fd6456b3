exact_log:
  _target_: dsreg.experiments.methods.exact.exact
  _partial_: true
  criterion: log
  anchors: 128
  noise: 0.0
