surprise:
  _target_: dsreg.experiments.probes.surprise.Surprise
