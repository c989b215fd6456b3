- claim: Diverse footprints stay above 0.99 up to noise 0.2
  section: C.3
  where: {benchmark: diverse, method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
# The paper gives no number: "stay at their level" is read as within 0.01.
- claim: Identical footprints stay at their level under noise
  section: C.3
  where: {benchmark: identical, noise: [0.05, 0.1, 0.2], method: exact_l1, metric: mcc}
  rule: matches
  against: {noise: 0.0}
  tolerance: 0.01
  comparable: false
