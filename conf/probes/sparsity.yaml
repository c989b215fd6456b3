sparsity:
  _target_: dsreg.experiments.probes.structure.Sparsity
