defaults:
  - dsprites_beta_vae
  - _self_

penalty: total_correlation
beta: 16 # the best in `dsreg reproduce vae_tuning`
