joint_refit:
  _target_: dsreg.experiments.methods.joint.joint
  _partial_: true
  steps: ${budget:150,5}
  refit: true
