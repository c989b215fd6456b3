# @package _global_
experiment:
  report: dsreg.experiments.exhibits.learned.figure3
  sweeps:
    - panel: released
      benchmark: triangular
      benchmark.n_latents: 4,6,8,10,12,14
      methods: "[lejepa,dsreg_shuffled,dsreg_paper,dsreg_auto,oracle]"
      probes: "[recovery,conditions,raw_x,alignment_bound,flags]"
      seed: range(20)
    - panel: regimes
      benchmark: diverse,nested,minimal,identical,chain
      dsreg.whiten: false
      methods: "[lejepa,exact_l1,exact_l1_count,dsreg_paper,dsreg_auto]"
      probes: "[recovery,conditions,pair_span,flags]"
      seed: range(10)
    - panel: strong
      benchmark: triangular
      benchmark.strength: 1.0
      benchmark.n_latents: 4,8,14
      encoder: mlp_deep
      methods: "[lejepa,dsreg_paper,dsreg_auto,oracle]"
      probes: "[recovery,conditions,raw_x,alignment_bound,flags]"
      seed: range(10)
