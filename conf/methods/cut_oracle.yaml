cut_oracle:
  _target_: dsreg.experiments.methods.oracle.CutProcrustes
