# The paper does not define its two renderers exactly, so no value is strictly comparable.
- claim: DSReg reaches the supervised oracle
  where: {panel: a, method: dsreg_paper, metric: mcc}
  rule: matches
  tolerance: 0.003
  against: {method: oracle}
  comparable: false
- claim: PCA leaves the latents nearly as mixed as no rotation
  where: {panel: a, method: pca, metric: mcc}
  rule: matches
  tolerance: 0.1
  against: {method: lejepa}
  comparable: false
- claim: Varimax leaves the latents nearly as mixed as no rotation
  where: {panel: a, method: varimax, metric: mcc}
  rule: matches
  tolerance: 0.1
  against: {method: lejepa}
  comparable: false
- claim: FastICA leaves the latents nearly as mixed as no rotation
  where: {panel: a, method: fastica, metric: mcc}
  rule: matches
  tolerance: 0.1
  against: {method: lejepa}
  comparable: false
- claim: At widths 8, 16 and 32, DSReg is within 0.001 of the oracle on the visual factors
  where: {panel: b, benchmark: visual_factors, method: dsreg_paper, metric: mcc}
  rule: matches
  tolerance: 0.001
  against: {method: oracle}
  comparable: false
- claim: At widths 8, 16 and 32, DSReg is within 0.001 of the oracle on the object scenes
  where: {panel: b, benchmark: object_scenes, method: dsreg_paper, metric: mcc}
  rule: matches
  tolerance: 0.001
  against: {method: oracle}
  comparable: false
- claim: The match at widths 16 and 32 also holds for briefly trained encoders of the object scenes
  where: {panel: c, method: dsreg_paper, metric: mcc}
  rule: matches
  tolerance: 0.001
  against: {method: oracle}
  comparable: false
