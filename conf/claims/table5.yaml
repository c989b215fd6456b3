# The paper does not state its world. Tolerances are its own standard deviations.
- claim: DSReg recovers the latents from exact Jacobians
  where: {method: exact_l1, metric: mcc}
  paper: 0.9
  rule: value
  tolerance: 0.05
  comparable: false
- claim: PCA, Varimax and FastICA stay at the unrotated level
  where: {method: [pca, varimax, fastica], metric: mcc}
  rule: matches
  against: {method: lejepa}
  tolerance: 0.05
  comparable: false
- claim: DSReg brings the objective to the oracle's level
  where: {method: exact_l1, metric: l1_objective}
  paper: 0.18
  rule: value
  better: lower
  against: {method: oracle}
  tolerance: 0.02
  comparable: false
- claim: DSReg leaves dense R² at 1
  where: {method: exact_l1, metric: dense_r2}
  paper: 1.0
  rule: value
  tolerance: 0.005
- {where: {method: lejepa, metric: mcc}, paper: 0.65}
- {where: {method: random, metric: mcc}, paper: 0.64}
- {where: {method: pca, metric: mcc}, paper: 0.62}
- {where: {method: varimax, metric: mcc}, paper: 0.64}
- {where: {method: fastica, metric: mcc}, paper: 0.64}
- {where: {method: oracle, metric: mcc}, paper: 1.0}
- {where: {method: lejepa, metric: l1_objective}, paper: 0.32}
- {where: {method: oracle, metric: l1_objective}, paper: 0.18}
