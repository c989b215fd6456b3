conditions:
  _target_: dsreg.experiments.probes.structure.Conditions
  mask: ${oc.select:benchmark.mask._target_,null}
