# The world is the released one, and the encoder is ours. Figure 3 judges its dense R² and MCC.
- {where: {method: [lejepa, dsreg_paper], metric: dense_r2}, paper: 0.988}
- claim: Without the rotation the few-shot readout is below zero
  section: C.3
  where: {method: lejepa, metric: few_shot_r2}
  paper: 0.0
  rule: bound
  better: lower
  comparable: false
  cause: The mean is below zero, but it varies too much with the encoder's chance rotation for ten seeds to show that.
# The paper gives no number: "within a hair" is read as 0.02.
- claim: With the rotation the few-shot readout comes close to dense R²
  section: C.3
  where: {method: dsreg_paper, metric: few_shot_r2}
  rule: matches
  against: {metric: dense_r2}
  tolerance: 0.02
  control: {method: dsreg_shuffled}
  comparable: false
- claim: The rotation lowers the sparse edit error
  section: C.3
  where: {method: dsreg_paper, metric: sparse_error}
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
