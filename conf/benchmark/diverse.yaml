_target_: dsreg.benchmarks.synthetic.footprints.FootprintWorld
mask:
  _target_: dsreg.benchmarks.synthetic.masks.diverse
  _partial_: true
n_latents: 16
gamma: 1.0
rho: 0.95
repeats: 1
