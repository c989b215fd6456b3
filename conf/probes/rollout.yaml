rollout:
  _target_: dsreg.experiments.probes.rollout.Rollout
