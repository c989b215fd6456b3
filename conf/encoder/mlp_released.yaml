# The protocol that the authors released for Figure 3a. A run takes hours on a CPU; use device=cuda.
defaults:
  - mlp
  - _self_

hidden: [768, 768, 768, 768, 768]
activation:
  _target_: torch.nn.GELU
whiten: false
objective:
  weight: 0.01
  slices: 256
  knots: 17
recipe:
  steps: 20000
  batch: 256
  lr: 3.0e-3
  restarts: 6
  held_out: 8192
