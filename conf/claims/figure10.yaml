- claim: The encoder holds the state
  where: {method: dsreg_paper, metric: dense_r2}
  paper: 0.988
  rule: value
  tolerance: 0.004
- claim: The rotation leaves dense R² unchanged
  where: {method: dsreg_paper, metric: dense_r2}
  rule: matches
  against: {method: lejepa}
  tolerance: 0.0005
- claim: The rotation raises MCC and the few-shot readout
  where: {method: dsreg_paper, metric: [mcc, few_shot_r2]}
  rule: beats
  against: {method: lejepa}
- claim: Without the rotation the few-shot readout is below zero
  where: {method: lejepa, metric: few_shot_r2}
  paper: 0.0
  rule: bound
  better: lower
# The paper gives no number: "within a hair" is read as 0.02.
- claim: With the rotation the few-shot readout comes close to dense R²
  where: {method: dsreg_paper, metric: few_shot_r2}
  rule: matches
  against: {metric: dense_r2}
  tolerance: 0.02
- claim: The rotation lowers the sparse edit error
  where: {method: dsreg_paper, metric: sparse_error}
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
