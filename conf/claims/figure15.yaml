- claim: DSReg improves every factor
  where: {method: dsreg_paper, metric: ['correlation[0,0]', 'correlation[1,1]', 'correlation[2,2]', 'correlation[3,3]', 'correlation[4,4]', 'correlation[5,5]']}
  rule: beats
  against: {method: lejepa}
- claim: DSReg is above the β-VAE on scale, shape and orientation
  where: {method: dsreg_paper, metric: ['correlation[3,3]', 'correlation[4,4]', 'correlation[5,5]']}
  rule: beats
  against: {method: beta_vae, encoder: null, whiten: null}
- claim: DSReg is above the β-TCVAE on scale, shape and orientation
  where: {method: dsreg_paper, metric: ['correlation[3,3]', 'correlation[4,4]', 'correlation[5,5]']}
  rule: beats
  against: {method: beta_tcvae, encoder: null, whiten: null}
