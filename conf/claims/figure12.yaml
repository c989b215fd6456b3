# The paper's worlds are not given. "Mixed" is read as below its 0.9 line, and "the ceiling" as 0.99.
- claim: Linear rows give a mixed rotation
  where: {gamma: 0.0, method: [exact_l1, dsreg_paper], metric: mcc}
  paper: 0.9
  rule: bound
  better: lower
  comparable: false
- claim: Recovery reaches 0.9 by γ = 0.1
  where: {gamma: 0.1, method: [exact_l1, dsreg_paper], metric: mcc}
  paper: 0.9
  rule: bound
  comparable: false
- claim: Recovery is at ceiling from γ = 0.35
  where: {gamma: [0.35, 1.0], method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
- claim: Exact and estimated Jacobians agree closely
  where: {method: dsreg_paper, metric: mcc}
  rule: matches
  against: {method: exact_l1}
  tolerance: 0.01
  comparable: false
- claim: The margin σ is zero on linear rows
  where: {gamma: 0.0, method: world, metric: sigma}
  paper: 0.0
  rule: value
  better: neither
  tolerance: 1.0e-5
