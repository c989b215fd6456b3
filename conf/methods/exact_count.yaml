exact_count:
  _target_: dsreg.experiments.methods.exact.exact
  _partial_: true
  criterion: count
  anchors: 128
  noise: 0.0
  threshold: 0.05
