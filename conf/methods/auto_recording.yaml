auto_recording:
  _target_: dsreg.experiments.methods.wide.default
  _partial_: true
  in_order: true
