# @package _global_
# One array job for a sweep. The nodes must share the output folder and the cache folder ($XDG_CACHE_HOME/dsreg).
# Add your cluster's settings as overrides, such as hydra.launcher.partition=NAME or hydra.launcher.gpus_per_node=1.
defaults:
  - override /hydra/launcher: submitit_slurm

hydra:
  launcher:
    timeout_min: 720 # submitit's own limit is one hour
    cpus_per_task: 2
    mem_gb: 8
  job:
    env_set:
      OMP_NUM_THREADS: ${hydra.launcher.cpus_per_task}
