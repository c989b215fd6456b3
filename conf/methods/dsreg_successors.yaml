# dsreg_auto, given h_next.
dsreg_successors:
  _target_: dsreg.experiments.methods.estimated.auto
  _partial_: true
  successors: true
