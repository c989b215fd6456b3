pair_span:
  _target_: dsreg.experiments.probes.structure.PairSpan
