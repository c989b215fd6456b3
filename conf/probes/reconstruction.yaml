reconstruction:
  _target_: dsreg.experiments.probes.reconstruction.Reconstruction
