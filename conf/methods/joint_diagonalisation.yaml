joint_diagonalisation:
  _target_: dsreg.experiments.methods.other_criteria.joint_diagonalisation
  _partial_: true
