# The paper defines neither its renderers nor its unbalanced distributions.
- claim: Through the footprints, DSReg improves recovery in every setting
  section: C.5
  where: {method: dsreg_paper, metric: mcc}
  rule: beats
  against: {method: lejepa}
  control: {method: dsreg_shuffled}
  lead: 0.01
  comparable: false
- claim: Dense R² stays at 0.80 or more
  section: C.5
  where: {method: lejepa, metric: dense_r2}
  paper: 0.8
  rule: bound
  comparable: false
