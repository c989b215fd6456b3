_target_: dsreg.benchmarks.synthetic.interacting.InteractingWorld
mask:
  _target_: dsreg.benchmarks.synthetic.masks.nested
  _partial_: true
n_latents: 16
rho: 0.95
