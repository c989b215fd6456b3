exact_l1_count:
  _target_: dsreg.experiments.methods.exact.exact
  _partial_: true
  criterion: l1_count
  anchors: 128
  noise: 0.0
  threshold: 0.05
