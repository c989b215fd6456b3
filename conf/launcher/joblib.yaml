# @package _global_
# One worker a core. With fewer (hydra.launcher.n_jobs), joblib shares the cores' threads out between them.
defaults:
  - override /hydra/launcher: joblib

hydra:
  launcher:
    n_jobs: -1
    batch_size: 1
