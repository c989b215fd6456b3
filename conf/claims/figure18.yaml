- claim: DSReg's MCC, from the paper's Table 7
  where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}
  paper: 0.6
  <<: &value {section: C.7, rule: value, tolerance: 0.02, comparable: false}
  cause: Our encoder learns neither shape nor orientation, so even the oracle reaches only 0.57.
- claim: The encoder holds about half of the state
  where: {encoder: dsprites_lejepa, method: [lejepa, dsreg_paper], metric: dense_r2}
  paper: 0.53
  <<: *value
- claim: DSReg improves on LeJEPA
  <<: &ahead {section: C.7, where: {encoder: dsprites_lejepa, method: dsreg_paper, metric: mcc}, rule: beats, comparable: false}
  against: {method: lejepa}
  control: {method: dsreg_shuffled}
  lead: 0.01
  cause: The neighbourhoods' shapes alone, with no x, score as much (Table 7).
- claim: DSReg is above the β-VAE
  <<: *ahead
  against: {method: beta_vae, encoder: null, whiten: null}
  cause: Both hold only scale and position, and DSReg leaves the two positions partly mixed, which the oracle does not.
- claim: DSReg is above the β-TCVAE
  <<: *ahead
  against: {method: beta_tcvae, encoder: null, whiten: null}
  cause: Both hold only scale and position, and DSReg leaves the two positions partly mixed, which the oracle does not.
