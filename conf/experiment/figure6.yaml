# @package _global_
defaults:
  - table1
  - _self_

experiment:
  report: dsreg.experiments.exhibits.scaling.figure6
  sweeps:
    # Table 1's runs, which the cache shares.
    - {benchmark.n_latents: "128,256", dsreg.n_anchors: 256, seed: range(3)}
    - panel: neighbours
      methods: "[sampled]"
      benchmark.n_latents: "32,64"
      methods.sampled.neighbours_per_latent: "0.75,1.0,1.25,1.5,2.0"
      dsreg.n_anchors: 64
      seed: range(10)
    - panel: anchors
      methods: "[materialised]"
      benchmark.n_latents: 64
      dsreg.n_anchors: "1,4,16,64,256"
      seed: range(10)
    - panel: samples
      methods: "[sampled,dsreg_auto]"
      benchmark.n_latents: 32
      samples.fit: "10000,100000,1000000"
      seed: range(10)
    - panel: columns
      methods: "[sampled]"
      benchmark.n_latents: 32
      benchmark.repeats: "1,16,128,2048"
      samples.fit: 1000
      samples.test: 200
      seed: range(10)
    - panel: families
      methods: "[materialised,dsreg_auto]"
      benchmark: "banded,nested,random_overlap"
      benchmark.n_latents: "32,96"
      dsreg.n_anchors: 64
      seed: range(10)
    - panel: shortcuts
      methods: "[lejepa,frobenius_sketch,projected,subsampled,sampled,ima,dsreg_paper]"
      benchmark.n_latents: 32
      seed: range(10)
