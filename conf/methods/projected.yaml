projected:
  _target_: dsreg.experiments.methods.shortcuts.projected
  _partial_: true
  share: 0.5
