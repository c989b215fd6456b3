dsreg_paper:
  _target_: dsreg.experiments.methods.estimated.paper
  _partial_: true
