# The paper does not define its two renderers exactly, so no value is strictly comparable.
- claim: From pixels, DSReg lowers the control error
  where: {method: dsreg_paper, metric: control_error}
  paper: 0.52
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
- claim: From pixels, DSReg raises the rollout R²
  where: {method: dsreg_paper, metric: rollout_r2}
  paper: 0.81
  rule: beats
  against: {method: lejepa}
  comparable: false
- claim: From pixels, DSReg raises the surprise AUROC
  where: {method: dsreg_paper, metric: surprise_auroc}
  paper: 0.999
  rule: beats
  against: {method: lejepa}
  comparable: false
