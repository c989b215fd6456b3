few_shot:
  _target_: dsreg.experiments.probes.few_shot.FewShot
