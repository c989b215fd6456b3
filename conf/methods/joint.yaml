joint:
  _target_: dsreg.experiments.methods.joint.joint
  _partial_: true
  steps: 150 # as many as the encoder takes between checkpoints
  refit: false
