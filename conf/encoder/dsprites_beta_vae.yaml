defaults:
  - parts/dsprites@_here_
  - _self_

_target_: dsreg.experiments.encoders.vae.VAE
penalty: kl
beta: 1 # the best in `dsreg reproduce vae_tuning`
width: 10
recipe:
  steps: 1750 # enough to cost more than any other encoder of this world
  batch: 64
  lr: 0.003
  muon_lr: null # on dSprites, AdamW alone gives the VAEs a higher MCC
