# The paper leaves the banded world's functions open. The tolerances are the gaps between its own three modes.
- {where: {method: materialised, metric: mcc, n_latents: &widths [128, 256, 512, 1024, 2048]}, paper: [0.853, 0.843, 0.833, 0.827, 0.821]}
- {where: {method: factored, metric: mcc, n_latents: *widths}, paper: [0.853, 0.844, 0.831, 0.828, 0.820]}
- {where: {method: sampled, metric: mcc, n_latents: *widths}, paper: [0.850, 0.840, 0.829, 0.823, 0.809]}
- {where: {method: materialised, metric: step_ms, n_latents: *widths}, paper: [7.5, 7.4, 13.1, 101.6, 699.8]}
- {where: {method: factored, metric: step_ms, n_latents: *widths}, paper: [4.9, 6.8, 34.0, 231.6, 1933.2]}
- {where: {method: sampled, metric: step_ms, n_latents: *widths}, paper: [42.6, 43.9, 43.8, 53.5, 92.5]}
- {where: {method: materialised, metric: peak_gb, n_latents: *widths}, paper: [0.14, 0.47, 1.76, 6.97, 27.76]}
- {where: {method: factored, metric: peak_gb, n_latents: *widths}, paper: [0.11, 0.31, 1.07, 4.20, 13.73]}
- {where: {method: sampled, metric: peak_gb, n_latents: *widths}, paper: [0.11, 0.30, 1.02, 3.26, 11.42]}

- claim: MCC of the two exact modes, at d = 128 and 256
  where: {method: [materialised, factored], metric: mcc, n_latents: [128, 256]}
  paper: [0.853, 0.843]
  <<: &value {section: C.2, rule: value, tolerance: 0.012, comparable: false}
- claim: MCC of the sampled mode, at d = 128 and 256
  where: {method: sampled, metric: mcc, n_latents: [128, 256]}
  paper: [0.850, 0.840]
  <<: *value
- claim: MCC of the three modes from d = 512 to 2,048
  where: {method: [materialised, factored, sampled], metric: mcc, n_latents: [512, 1024, 2048]}
  paper: [0.833, 0.827, 0.821]
  <<: *value
  cause: Each doubling of d costs eight times as much, so the run on two cores stops at d = 256; `preset=gpu_scaling` has these widths.
- claim: The factored and materialised modes agree on MCC
  where: {method: factored, metric: mcc}
  <<: *value
  rule: matches
  against: {method: materialised}
  tolerance: 0.002
- claim: Sampling loses at most 0.012 of MCC
  where: {method: sampled, metric: mcc}
  <<: *value
  against: {method: materialised}
- claim: The factored mode needs less memory than the materialised one
  where: {method: factored, metric: peak_gb}
  <<: &leaner {section: C.2, rule: beats, better: lower, against: {method: materialised}, comparable: false}
- claim: The sampled mode needs less memory than the materialised one
  where: {method: sampled, metric: peak_gb}
  <<: *leaner
- claim: The factored mode pays for its memory in time
  where: {method: factored, metric: step_ms, n_latents: [256, 512, 1024, 2048]}
  <<: *leaner
  better: higher
