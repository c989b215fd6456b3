- claim: The rotation after training recovers the factors
  where: {method: dsreg_paper, metric: mcc}
  paper: 0.921
  rule: value
  tolerance: 0.01
- claim: The joint head comes close to the rotation after training
  where: {method: joint, metric: mcc}
  paper: 0.906
  rule: matches
  tolerance: 0.02
  against: {method: dsreg_paper}
- claim: A refit closes the remaining gap
  where: {method: joint_refit, metric: mcc}
  paper: 0.922
  rule: matches
  tolerance: 0.002
  against: {method: dsreg_paper}
- {where: {method: lejepa, metric: mcc}, paper: 0.64}
