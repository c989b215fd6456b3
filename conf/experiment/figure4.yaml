report: dsreg.experiments.exhibits.environments.figure4
sweeps:
  - {benchmark: "tworoom,fetchslide", seed: range(10)}
  - {benchmark: pusht, benchmark.state: "pose,full", benchmark.frames: 1, seed: range(10)}
  - {benchmark: pusht, benchmark.state: full, benchmark.frames: 2, seed: range(10)}
