oracle:
  _target_: dsreg.experiments.methods.oracle.Procrustes
