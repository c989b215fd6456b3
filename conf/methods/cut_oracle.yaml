cut_oracle:
  _target_: dsreg.experiments.methods.cut_oracle.CutProcrustes
