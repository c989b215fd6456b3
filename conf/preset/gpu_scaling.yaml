# @package _global_
# The paper's sizes for Table 1, for one GPU of 48 GB and about 128 GB of main memory. Past d = 2048 only the sampled
# mode fits, on fewer anchors. Use: dsreg reproduce table1 preset=gpu_scaling
device: cuda
workers: 1

experiment:
  sweeps:
    - {benchmark.n_latents: "128,256", dsreg.n_anchors: 256, seed: range(3)}
    - {benchmark.n_latents: 512, samples.fit: 24576, seed: range(3)}
    - {benchmark.n_latents: 1024, samples.fit: 49152, samples.test: 5000, seed: range(3)}
    - {benchmark.n_latents: 2048, samples.fit: 98304, samples.test: 5000, seed: range(3)}
    - {benchmark.n_latents: 4096, samples.fit: 196608, samples.test: 10000, dsreg.n_anchors: 64, methods: "[lejepa,sampled,dsreg_auto]", seed: range(3)}
    - {benchmark.n_latents: 8192, samples.fit: 250000, samples.test: 20000, dsreg.n_anchors: 16, methods: "[lejepa,sampled]", seed: range(3)}
