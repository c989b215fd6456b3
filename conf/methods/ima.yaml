ima:
  _target_: dsreg.experiments.methods.other_criteria.ima
  _partial_: true
