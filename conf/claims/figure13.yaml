# The paper does not define its two renderers exactly, so no value is strictly comparable.
- {where: {method: lejepa, metric: [control_error, rollout_r2, surprise_auroc]}, paper: [0.63, 0.74, 0.995]}
- claim: From pixels, DSReg lowers the control error in every run
  where: {method: dsreg_paper, metric: control_error}
  paper: 0.52
  <<: &ahead {section: C.5, rule: wins, against: {method: lejepa}, control: {method: dsreg_shuffled}, comparable: false}
  better: lower
- claim: From pixels, DSReg raises the rollout R² in every run
  where: {method: dsreg_paper, metric: rollout_r2}
  paper: 0.81
  <<: *ahead
- claim: From pixels, DSReg raises the surprise AUROC in every run
  where: {method: dsreg_paper, metric: surprise_auroc}
  paper: 0.999
  <<: *ahead
