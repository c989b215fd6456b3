# One run: world → encoder → rotation methods → probes → run record. Later groups override earlier ones.
defaults:
  - _self_
  - encoder: orbit
  - dsreg: default
  - methods: [lejepa, random, pca, varimax, fastica, dsreg_paper, dsreg_auto, oracle]
  - probes: [recovery]
  - logger: offline
  - launcher: joblib
  - benchmark: diverse
  - experiment: null
  - preset: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
device: cpu
samples:
  fit: 10000
  test: 5000
  episode_length: null # records a Gaussian world in episodes of this many steps
workers: -1 # of launcher=joblib; -1 is one for each core
probes: {} # filled by the group of that name
resume: true # false solves and scores again, even what is in the cache
panel: null # names a part of an experiment's sweep
group: null # in wandb; by default the name of the sweep's folder
smoke: {} # upper limits on settings: see preset/smoke.yaml

hydra:
  output_subdir: null
  job:
    chdir: false
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S_%f}
  sweep:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S_%f}
    subdir: ${hydra.job.num}
  callbacks:
    sweep:
      _target_: dsreg.experiments.sweep.monitor.SweepMonitor
      summary: true
      varied: []
