# The paper does not define its two renderers exactly. "Nearly as mixed" is read as at most 0.1 above no rotation.
- claim: DSReg reaches the supervised oracle
  where: {panel: a, method: dsreg_paper, metric: mcc}
  <<: &oracle {section: "4.4", rule: matches, against: {method: oracle}, control: {method: dsreg_shuffled}, lead: 0.01, comparable: false}
  tolerance: 0.003
- claim: PCA and Varimax leave the latents nearly as mixed as no rotation
  where: {panel: a, method: [pca, varimax], metric: mcc}
  <<: &mixed {section: "4.4", rule: value, better: lower, tolerance: 0.1, against: {method: lejepa}, comparable: false}
- claim: FastICA leaves the latents nearly as mixed as no rotation
  where: {panel: a, method: fastica, metric: mcc}
  <<: *mixed
- claim: At widths 8, 16 and 32, footprints bring DSReg within 0.001 of the oracle on the visual factors
  where: {panel: b, benchmark: visual_factors, method: dsreg_paper, metric: mcc}
  <<: *oracle
  tolerance: 0.001
- claim: At widths 8, 16 and 32, footprints bring DSReg within 0.001 of the oracle on the object scenes
  where: {panel: b, benchmark: object_scenes, method: dsreg_paper, metric: mcc}
  <<: *oracle
  tolerance: 0.001
  cause: At width 16 the embedding gives the axes away by itself, so that FastICA finds them too.

- claim: The match at widths 16 and 32 also holds for briefly trained encoders of the object scenes
  where: {panel: c, method: dsreg_paper, metric: mcc}
  rule: matches
  tolerance: 0.001
  against: {method: oracle}
  cause: The paper's cut loses factors, as the oracle within that cut shows.
