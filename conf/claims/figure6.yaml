# Panels (a) and (d) show the published values of table1.yaml. "Flat" is read as 0.012 of MCC, or at most twice the time.
- claim: k = 1.25d restores the recovery that k = d loses
  where: {panel: neighbours, method: sampled, metric: mcc, neighbours_per_latent: 1.25}
  <<: &ahead {section: C.2, rule: beats, comparable: false}
  against: {neighbours_per_latent: 1.0}
- claim: k = 1.5d recovers more than k < d
  where: {panel: neighbours, method: sampled, metric: mcc, neighbours_per_latent: 1.5}
  <<: *ahead
  against: {neighbours_per_latent: 0.75}
- claim: 16 anchors match 256
  where: {panel: anchors, method: materialised, metric: mcc, n_anchors: 16}
  <<: &flat {section: C.2, rule: matches, tolerance: 0.012, comparable: false}
  against: {n_anchors: 256}
  cause: We test d = 64, where 16 anchors give a thirty-second of the Jacobian rows that they give at the paper's 2,048.
- claim: MCC rises as p grows to 2¹⁷
  where: {panel: columns, method: sampled, metric: mcc, repeats: 2048}
  paper: 0.884
  <<: *ahead
  against: {repeats: 1}
- claim: MCC is flat as n grows to a million
  where: {panel: samples, method: sampled, metric: mcc, samples_fit: 1000000}
  <<: *flat
  against: {samples_fit: 10000}
  cause: The miss is a gain, since at our d = 32 (the paper's is 1,024) MCC still rises with n.
- claim: Nested and random overlaps track the banded world
  where: {panel: families, benchmark: [nested, random_overlap], method: materialised, metric: mcc}
  <<: *flat
  tolerance: 0.02
  against: {benchmark: banded}
  cause: Only the nested mask falls behind, and the loss lies in the estimate or its single start, since Figure 7 recovers that mask.
- claim: The sampled step's cost is nearly flat in d
  where: {method: sampled, metric: step_ms, n_latents: [256, 512, 1024, 2048]}
  <<: &cheap {section: C.2, rule: value, better: lower, tolerance: 1.0, relative: true, comparable: false}
  against: {n_latents: 128, n_anchors: null, samples_fit: null}
  cause: Our step draws rows in proportion to d, and each costs d² operations.
- claim: The sampled step's cost is flat as n grows to a million
  where: {panel: samples, method: sampled, metric: step_ms, samples_fit: 1000000}
  <<: *cheap
  against: {samples_fit: 10000}
- claim: The sampled step's cost is flat as p grows to 2¹⁷
  where: {panel: columns, method: sampled, metric: step_ms, repeats: 2048}
  <<: *cheap
  against: {repeats: 1}
- claim: From d = 1,024 the sampled step is cheaper than the materialised one
  where: {method: sampled, metric: step_ms, n_latents: [1024, 2048]}
  <<: *ahead
  better: lower
  against: {method: materialised}
  cause: Each doubling of d costs eight times as much, so the run on two cores stops at d = 256; `preset=gpu_scaling` has these widths.
- claim: Dense random projections of x destroy recovery
  where: {panel: shortcuts, method: projected, metric: mcc}
  <<: &mixed {section: C.2, rule: value, better: lower, tolerance: 0.1, against: {method: lejepa}, comparable: false}
- claim: A sketch of the Frobenius norm does not find the rotation
  where: {panel: shortcuts, method: frobenius_sketch, metric: mcc}
  <<: *mixed
- claim: Subsampling the columns of x keeps more than projecting them
  where: {panel: shortcuts, method: subsampled, metric: mcc}
  <<: *ahead
  against: {method: projected}
- claim: One GPU carries the method to d = 8,192
  where: {method: sampled, metric: mcc, n_latents: 8192}
  <<: *ahead
  against: {method: lejepa}
  cause: It needs a 48 GB GPU.
