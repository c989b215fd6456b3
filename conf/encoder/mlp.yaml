# Small and fast: enough for worlds that are close to linear.
_target_: dsreg.experiments.encoders.mlp.MLPEncoder
hidden: [64]
activation:
  _target_: torch.nn.SiLU
  _partial_: true
whiten: true
objective:
  _target_: dsreg.experiments.encoders.lejepa.LeJEPA
  weight: 1.0e-3 # SIGReg grows with the batch. Half of this product can lose a dimension
  slices: 32
  knots: 5
recipe:
  _target_: dsreg.experiments.encoders.training.Recipe
  steps: 1000
  batch: 512
  lr: 0.01
  restarts: 1
  held_out: 8192
