exact_l1:
  _target_: dsreg.experiments.methods.exact.exact
  _partial_: true
  criterion: l1
  anchors: 128
  noise: 0.0
