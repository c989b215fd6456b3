neighbourhood_shapes:
  _target_: dsreg.experiments.methods.other_criteria.neighbourhood_shapes
  _partial_: true
