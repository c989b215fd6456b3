exact_sqrt:
  _target_: dsreg.experiments.methods.exact.exact
  _partial_: true
  criterion: sqrt
  anchors: 128
  noise: 0.0
