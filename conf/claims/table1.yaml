# The paper's banded world leaves its nonlinearities open, so its MCCs are not comparable with ours to the digit.
- where: {method: materialised, metric: mcc, n_latents: 128}
  paper: 0.853
- where: {method: factored, metric: mcc, n_latents: 128}
  paper: 0.853
- where: {method: sampled, metric: mcc, n_latents: 128}
  paper: 0.85
  claim: MCC of the sampled mode at d = 128
  rule: value
  tolerance: 0.012
  comparable: false
- where: {method: materialised, metric: mcc, n_latents: 256}
  paper: 0.843
- where: {method: factored, metric: mcc, n_latents: 256}
  paper: 0.844
- where: {method: sampled, metric: mcc, n_latents: 256}
  paper: 0.84
  claim: MCC of the sampled mode at d = 256
  rule: value
  tolerance: 0.012
  comparable: false
- where: {method: materialised, metric: mcc, n_latents: 512}
  paper: 0.833
- where: {method: factored, metric: mcc, n_latents: 512}
  paper: 0.831
- where: {method: sampled, metric: mcc, n_latents: 512}
  paper: 0.829
  claim: MCC of the sampled mode at d = 512
  rule: value
  tolerance: 0.012
  comparable: false
- where: {method: materialised, metric: mcc, n_latents: 1024}
  paper: 0.827
- where: {method: factored, metric: mcc, n_latents: 1024}
  paper: 0.828
- where: {method: sampled, metric: mcc, n_latents: 1024}
  paper: 0.823
  claim: MCC of the sampled mode at d = 1024
  rule: value
  tolerance: 0.012
  comparable: false
- where: {method: materialised, metric: mcc, n_latents: 2048}
  paper: 0.821
- where: {method: factored, metric: mcc, n_latents: 2048}
  paper: 0.82
- where: {method: sampled, metric: mcc, n_latents: 2048}
  paper: 0.809
  claim: MCC of the sampled mode at d = 2048
  rule: value
  tolerance: 0.012
  comparable: false
- claim: Factored and materialised agree on MCC
  where: {method: factored, metric: mcc}
  rule: matches
  against: {method: materialised}
  tolerance: 0.002
- claim: Sampled stays close to materialised on MCC
  where: {method: sampled, metric: mcc, n_latents: [128, 256, 512, 1024, 2048]}
  rule: matches
  against: {method: materialised}
  tolerance: 0.012
- claim: Factored needs less memory than materialised
  where: {method: factored, metric: peak_gb}
  rule: beats
  better: lower
  against: {method: materialised}
