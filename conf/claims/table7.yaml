- claim: DSReg is above column-support sparse ICA on 3DShapes
  where: {encoder: shapes3d_lejepa, method: dsreg_paper, metric: mcc}
  paper: 0.92
  rule: beats
  against: {method: sparse_ica}
  comparable: false
- {where: {encoder: shapes3d_lejepa, method: sparse_ica, metric: mcc}, paper: 0.76}
- claim: DSReg is above column-support sparse ICA on dSprites
  where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}
  paper: 0.6
  rule: beats
  against: {method: sparse_ica}
  comparable: false
- {where: {encoder: dsprites_lejepa, method: sparse_ica, metric: mcc}, paper: 0.57}
