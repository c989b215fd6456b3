- claim: k = 1.25d recovers more than k = d
  where: {panel: neighbours, method: sampled, metric: mcc, neighbours_per_latent: 1.25}
  rule: beats
  against: {neighbours_per_latent: 1.0}
  comparable: false
- claim: k < d recovers less than k = 1.5d
  where: {panel: neighbours, method: sampled, metric: mcc, neighbours_per_latent: 0.75}
  rule: beats
  better: lower
  against: {neighbours_per_latent: 1.5}
  comparable: false
- claim: 16 anchors match 256 (the paper's d is 2048, ours 64)
  where: {panel: anchors, method: materialised, metric: mcc, n_anchors: 16}
  rule: matches
  against: {n_anchors: 256}
  tolerance: 0.012
  comparable: false
- claim: MCC rises as p grows to 2^17
  where: {panel: columns, method: sampled, metric: mcc, repeats: 2048}
  paper: 0.884
  rule: beats
  against: {repeats: 1}
  comparable: false
- claim: MCC is flat as n grows to a million
  where: {panel: samples, method: sampled, metric: mcc, samples_fit: 1000000}
  rule: matches
  against: {samples_fit: 10000}
  tolerance: 0.012
  comparable: false
- claim: Nested and random overlaps track the banded world
  where: {panel: families, benchmark: [nested, random_overlap], method: materialised, metric: mcc}
  rule: matches
  against: {benchmark: banded}
  tolerance: 0.02
  comparable: false
- claim: One GPU carries the method to d = 8192
  where: {method: sampled, metric: mcc, n_latents: 8192}
  rule: beats
  against: {method: lejepa}
