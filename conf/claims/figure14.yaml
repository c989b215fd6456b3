# The paper defines neither its renderers nor its unbalanced distributions.
- claim: DSReg improves recovery in each setting
  where: {method: dsreg_paper, metric: mcc}
  rule: beats
  against: {method: lejepa}
  comparable: false
- claim: Dense R² stays at 0.80 or more
  where: {method: dsreg_paper, metric: dense_r2}
  paper: 0.8
  rule: bound
  comparable: false
