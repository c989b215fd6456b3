- claim: DSReg's MCC
  where: {method: dsreg_paper, metric: mcc}
  paper: 0.921
  rule: value
  tolerance: 0.01
- claim: DSReg's DCI
  where: {method: dsreg_paper, metric: dci}
  paper: 0.901
  rule: value
  tolerance: 0.01
- claim: DSReg's MIG
  where: {method: dsreg_paper, metric: mig}
  paper: 0.419
  rule: value
  tolerance: 0.01
- claim: DSReg's SAP
  where: {method: dsreg_paper, metric: sap}
  paper: 0.842
  rule: value
  tolerance: 0.01
- claim: DSReg's informativeness
  where: {method: dsreg_paper, metric: informativeness}
  paper: 0.868
  rule: value
  tolerance: 0.01
- claim: DSReg's dense R²
  where: {method: dsreg_paper, metric: dense_r2}
  paper: 0.861
  rule: value
  tolerance: 0.01
- claim: DSReg is above LeJEPA in MCC, DCI, MIG and SAP
  where: {method: dsreg_paper, metric: [mcc, dci, mig, sap]}
  rule: beats
  against: {method: lejepa}
- claim: DSReg is above the β-VAE in MCC, DCI, MIG and SAP
  where: {method: dsreg_paper, metric: [mcc, dci, mig, sap]}
  rule: beats
  against: {method: beta_vae, encoder: null, whiten: null}
- claim: DSReg is above the β-TCVAE in MCC, DCI, MIG and SAP
  where: {method: dsreg_paper, metric: [mcc, dci, mig, sap]}
  rule: beats
  against: {method: beta_tcvae, encoder: null, whiten: null}
- {where: {method: lejepa, metric: mcc}, paper: 0.64}
- {where: {method: lejepa, metric: dci}, paper: 0.298}
- {where: {method: lejepa, metric: mig}, paper: 0.069}
- {where: {method: lejepa, metric: sap}, paper: 0.212}
- {where: {method: lejepa, metric: informativeness}, paper: 0.854}
- {where: {method: lejepa, metric: dense_r2}, paper: 0.861}
- {where: {method: beta_vae, metric: mcc}, paper: 0.272}
- {where: {method: beta_vae, metric: dci}, paper: 0.318}
- {where: {method: beta_vae, metric: mig}, paper: 0.08}
- {where: {method: beta_vae, metric: sap}, paper: 0.102}
- {where: {method: beta_vae, metric: informativeness}, paper: 0.738}
- {where: {method: beta_vae, metric: dense_r2}, paper: 0.191}
- {where: {method: beta_tcvae, metric: mcc}, paper: 0.277}
- {where: {method: beta_tcvae, metric: dci}, paper: 0.345}
- {where: {method: beta_tcvae, metric: mig}, paper: 0.102}
- {where: {method: beta_tcvae, metric: sap}, paper: 0.109}
- {where: {method: beta_tcvae, metric: informativeness}, paper: 0.751}
- {where: {method: beta_tcvae, metric: dense_r2}, paper: 0.199}
