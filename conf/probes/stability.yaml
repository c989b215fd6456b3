stability:
  _target_: dsreg.experiments.probes.stability.Stability
  thresholds: [0.002, 0.006, 0.02, 0.06, 0.2, 0.6]
  errors: [0.001, 0.005, 0.015, 0.05, 0.15, 0.5]
  delta: 0.4
  anchors: 64
