- claim: DSReg's MCC on LeJEPA
  where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}
  paper: 0.6
  rule: value
  tolerance: 0.02
- claim: LeJEPA's dense R²
  where: {method: lejepa, metric: dense_r2}
  paper: 0.53
  rule: value
  tolerance: 0.02
- claim: DSReg improves on LeJEPA
  where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}
  rule: beats
  against: {method: lejepa}
- claim: DSReg on LeJEPA is above the β-VAE
  where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}
  rule: beats
  against: {method: beta_vae, encoder: null, whiten: null}
- claim: DSReg on LeJEPA is above the β-TCVAE
  where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}
  rule: beats
  against: {method: beta_tcvae, encoder: null, whiten: null}
