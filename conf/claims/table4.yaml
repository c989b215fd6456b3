- {where: {method: lejepa, metric: &all [mcc, dci, mig, sap, informativeness, dense_r2]}, paper: [0.640, 0.298, 0.069, 0.212, 0.854, 0.861]}
- {where: {method: beta_vae, metric: *all}, paper: [0.272, 0.318, 0.080, 0.102, 0.738, 0.191]}
- {where: {method: beta_tcvae, metric: *all}, paper: [0.277, 0.345, 0.102, 0.109, 0.751, 0.199]}
- {where: {method: dsreg_paper, metric: *all}, paper: [0.921, 0.901, 0.419, 0.842, 0.868, 0.861]}

# The encoders' recipes are ours, and there are 10 runs where the paper has 20.
- claim: From the renderer's footprints, DSReg reaches the published MCC, DCI, MIG and SAP
  section: C.6
  where: {method: dsreg_paper, metric: &scores [mcc, dci, mig, sap]}
  paper: [0.921, 0.901, 0.419, 0.842]
  rule: value
  tolerance: 0.01
  control: {method: dsreg_shuffled}
  lead: 0.01
  comparable: false
  cause: On a factor grid the neighbourhoods' shapes give the axes away, as Table 7's row without x shows.
- claim: The encoder holds the state
  section: C.6
  where: {method: lejepa, metric: dense_r2}
  paper: 0.861
  rule: value
  tolerance: 0.01
  comparable: false
- claim: DSReg improves MCC on every run
  section: C.6
  where: {method: dsreg_paper, metric: mcc}
  rule: wins
  against: {method: lejepa}
  comparable: false
- claim: DSReg is above the β-VAE in MCC, DCI, MIG and SAP
  <<: &ahead {section: C.6, where: {method: dsreg_paper, metric: *scores}, rule: beats, comparable: false}
  against: {method: beta_vae, encoder: null, whiten: null}
- claim: DSReg is above the β-TCVAE in MCC, DCI, MIG and SAP
  <<: *ahead
  against: {method: beta_tcvae, encoder: null, whiten: null}
