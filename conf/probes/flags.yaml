flags:
  _target_: dsreg.experiments.probes.flags.Flags
