- {where: {metric: mcc, method: [lejepa, joint, joint_refit, dsreg_paper]}, paper: [0.640, 0.906, 0.922, 0.921]}
# Table 4 judges the recovery itself. The paper's joint head is 0.015 behind, and its refit 0.001 ahead.
- claim: The joint head tracks the rotation that is fitted after training
  section: C.3
  where: {method: joint, metric: mcc}
  rule: matches
  tolerance: 0.02
  against: {method: dsreg_paper}
  comparable: false
- claim: A refit closes the remaining gap
  section: C.3
  where: {method: joint_refit, metric: mcc}
  rule: matches
  tolerance: 0.002
  against: {method: dsreg_paper}
  control: {method: joint}
  comparable: false
  cause: Our joint head is already within 0.001, so there is no gap to close.
