# The paper does not state its world. Tolerances are its own standard deviations.
- where: {metric: mcc, method: &all [lejepa, random, pca, varimax, fastica, exact_l1, oracle]}
  paper: [0.65, 0.64, 0.62, 0.64, 0.64, 0.90, 1]
- {where: {metric: dense_r2, method: *all}, paper: 1}
- {where: {metric: l1_objective, method: [lejepa, exact_l1, oracle]}, paper: [0.32, 0.18, 0.18]}

- claim: DSReg recovers the latents from exact Jacobians
  where: {method: exact_l1, metric: mcc}
  paper: 0.9
  control: {method: dsreg_shuffled}
  <<: &value {section: C.8, rule: value, tolerance: 0.05, comparable: false}
- claim: PCA, Varimax and FastICA stay at the unrotated level
  where: {method: [pca, varimax, fastica], metric: mcc}
  <<: *value
  better: lower
  against: {method: lejepa}
  cause: By symmetry PCA is a random rotation here, and these ten draws lie high (seeds 0 to 299 average 0.641).
- claim: DSReg brings the objective to the oracle's level
  where: {method: exact_l1, metric: l1_objective}
  <<: *value
  better: lower
  against: {method: oracle}
  tolerance: 0.02
