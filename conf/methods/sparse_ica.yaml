sparse_ica:
  _target_: dsreg.experiments.methods.other_criteria.sparse_ica
  _partial_: true
  knee: 0.5 # the best of 0.125 to 16 on the tuning seeds of 3DShapes; on dSprites that is 16
