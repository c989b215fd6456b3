- {where: {method: sparse_ica, metric: mcc, encoder: [shapes3d_lejepa, dsprites_lejepa]}, paper: [0.76, 0.57]}

# The paper credits the criterion's reading of the Jacobians, hence the control.
- claim: DSReg reads the signal better than column-support sparse ICA on 3DShapes
  where: {encoder: shapes3d_lejepa, method: dsreg_paper, metric: mcc}
  paper: 0.92
  <<: &ahead {section: C.8, rule: beats, against: {method: sparse_ica}, control: {method: dsreg_shuffled}, lead: 0.01, comparable: false}
  cause: The neighbourhoods' shapes alone, with no x, score as much.
- claim: DSReg reads the signal better than column-support sparse ICA on dSprites
  where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}
  paper: 0.60
  <<: *ahead
  cause: On this encoder neither criterion gains from x, since the neighbourhoods' shapes alone score as much as both.
