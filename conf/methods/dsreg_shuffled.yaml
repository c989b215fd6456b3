dsreg_shuffled:
  _target_: dsreg.experiments.methods.estimated.shuffled
  _partial_: true
