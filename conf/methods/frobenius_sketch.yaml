frobenius_sketch:
  _target_: dsreg.experiments.methods.shortcuts.frobenius_sketch
  _partial_: true
  n_probes: 4
