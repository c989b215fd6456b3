disentanglement:
  _target_: dsreg.experiments.probes.disentanglement.Disentanglement
