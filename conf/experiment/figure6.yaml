# @package _global_
defaults:
  - table1
  - _self_

experiment:
  report: dsreg.experiments.exhibits.scaling.figure6
  sweeps:
    - ${budget:${..widths.0},${..smallest.0}}
    - ${budget:${..widths.1},${..smallest.0}}
    - ${budget:${..widths.2},${..smallest.0}}
    - ${budget:${..widths.3},${..smallest.0}}
    - ${budget:${..widths.4},${..smallest.0}}
    - panel: neighbours
      methods: "[sampled]"
      benchmark.n_latents: ${budget:"32,64",8}
      methods.sampled.neighbours_per_latent: "0.75,1.0,1.25,1.5,2.0"
      dsreg.n_anchors: 64
      seed: range(10)
    - panel: anchors
      methods: "[materialised]"
      benchmark.n_latents: ${budget:64,8}
      dsreg.n_anchors: "1,4,16,64,256"
      seed: range(10)
    - panel: samples
      methods: "[sampled,dsreg_auto]"
      benchmark.n_latents: ${budget:32,8}
      samples.fit: ${budget:"10000,100000,1000000",400}
      seed: range(10)
    - panel: columns
      methods: "[sampled]"
      benchmark.n_latents: ${budget:32,8}
      benchmark.repeats: "1,16,128,2048"
      samples.fit: 1000
      samples.test: 200
      seed: range(10)
    - panel: families
      methods: "[materialised,dsreg_auto]"
      benchmark: "banded,nested,random_overlap"
      benchmark.n_latents: ${budget:"32,96",8}
      dsreg.n_anchors: 64
      seed: range(10)
