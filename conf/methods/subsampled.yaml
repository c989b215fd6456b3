subsampled:
  _target_: dsreg.experiments.methods.shortcuts.subsampled
  _partial_: true
  share: 0.5
