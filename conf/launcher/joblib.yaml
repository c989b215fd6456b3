# @package _global_
# One worker a core. With fewer (workers=N), joblib shares the cores' threads out between them.
defaults:
  - override /hydra/launcher: joblib

hydra:
  launcher:
    n_jobs: ${workers}
    batch_size: 1
