- claim: Through the footprints, DSReg improves every factor
  section: C.6
  where:
    method: dsreg_paper
    metric: ["correlation[0,0]", "correlation[1,1]", "correlation[2,2]", "correlation[3,3]", "correlation[4,4]", "correlation[5,5]"]
  rule: beats
  against: {method: lejepa}
  control: {method: dsreg_shuffled}
  lead: 0.01
  comparable: false
  cause: On a factor grid the neighbourhoods' shapes give the axes away, as Table 7's row without x shows.
- claim: DSReg is above the β-VAE on scale, shape and orientation
  where: {method: dsreg_paper, metric: &small ["correlation[3,3]", "correlation[4,4]", "correlation[5,5]"]}
  <<: &ahead {section: C.6, rule: beats, comparable: false}
  against: {method: beta_vae, encoder: null, whiten: null}
- claim: DSReg is above the β-TCVAE on scale, shape and orientation
  where: {method: dsreg_paper, metric: *small}
  <<: *ahead
  against: {method: beta_tcvae, encoder: null, whiten: null}
# The paper gives no number: "collapse almost entirely" is read as below its VAEs' mean over all factors.
- claim: The VAEs collapse on scale, shape and orientation
  section: C.6
  where: {method: [beta_vae, beta_tcvae], metric: *small}
  paper: 0.28
  rule: bound
  better: lower
  comparable: false
  cause: With a β tuned in their favour, our VAEs reconstruct shape and orientation in the stand-in's simpler frames, as the second figure shows.
