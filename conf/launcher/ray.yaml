# @package _global_
# Needs the `ray` extra. Joins the cluster at $RAY_ADDRESS or one already running here. It starts none.
# The nodes must share the output folder and the cache folder ($XDG_CACHE_HOME/dsreg).
#
# A Ray instance uses the network on its own account. hydra.launcher.ray.init.address=local starts one for the sweep.
# To keep that on this machine, set RAY_USAGE_STATS_ENABLED=0 and RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 (loopback, also on
# Linux), and put {} in ~/ray_bootstrap_config.yaml: without that file Ray asks the cloud providers' metadata addresses
# where it runs, even with usage statistics off.
defaults:
  - override /hydra/launcher: ray

hydra:
  launcher:
    ray:
      init:
        address: auto
        include_dashboard: false
      remote:
        num_cpus: 1
