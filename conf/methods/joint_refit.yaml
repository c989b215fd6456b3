joint_refit:
  _target_: dsreg.experiments.methods.joint.joint
  _partial_: true
  steps: 150
  refit: true
