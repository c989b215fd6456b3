# @package _global_
# Slurm's code path on this machine. It starts all jobs of a sweep at once, so keep the sweep small.
defaults:
  - override /hydra/launcher: submitit_local

hydra:
  launcher:
    timeout_min: 720 # submitit's own limit is one hour
  job:
    env_set:
      OMP_NUM_THREADS: "1"
