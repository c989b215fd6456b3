# The paper does not define its two renderers exactly, so no value is strictly comparable.
- claim: DSReg recovers the latents of the visual factors
  where: {benchmark: visual_factors, method: dsreg_paper, metric: mcc}
  paper: 0.958
  rule: value
  tolerance: 0.01
  comparable: false
- claim: Eight labels read out each latent of the visual factors
  where: {benchmark: visual_factors, method: dsreg_paper, metric: few_shot_r2}
  paper: 0.882
  rule: value
  tolerance: 0.02
  comparable: false
- claim: DSReg lowers the sparse error on the visual factors
  where: {benchmark: visual_factors, method: dsreg_paper, metric: sparse_error}
  paper: 1.35
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
- {where: {benchmark: visual_factors, method: dsreg_paper, metric: dense_r2}, paper: 0.918}
- {where: {benchmark: visual_factors, method: lejepa, metric: dense_r2}, paper: 0.918}
- {where: {benchmark: visual_factors, method: lejepa, metric: mcc}, paper: 0.625}
- {where: {benchmark: visual_factors, method: lejepa, metric: few_shot_r2}, paper: -0.081}
- {where: {benchmark: visual_factors, method: lejepa, metric: sparse_error}, paper: 2.13}

- claim: DSReg recovers the latents of the object scenes
  where: {benchmark: object_scenes, method: dsreg_paper, metric: mcc}
  paper: 0.961
  rule: value
  tolerance: 0.01
  comparable: false
- claim: Eight labels read out each latent of the object scenes
  where: {benchmark: object_scenes, method: dsreg_paper, metric: few_shot_r2}
  paper: 0.899
  rule: value
  tolerance: 0.02
  comparable: false
- claim: DSReg lowers the sparse error on the object scenes
  where: {benchmark: object_scenes, method: dsreg_paper, metric: sparse_error}
  paper: 1.41
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
- {where: {benchmark: object_scenes, method: dsreg_paper, metric: dense_r2}, paper: 0.924}
- {where: {benchmark: object_scenes, method: lejepa, metric: dense_r2}, paper: 0.924}
- {where: {benchmark: object_scenes, method: lejepa, metric: mcc}, paper: 0.591}
- {where: {benchmark: object_scenes, method: lejepa, metric: few_shot_r2}, paper: -0.143}
- {where: {benchmark: object_scenes, method: lejepa, metric: sparse_error}, paper: 2.29}

- claim: The rotation leaves dense R² unchanged
  where: {method: dsreg_paper, metric: dense_r2}
  rule: matches
  tolerance: 0.001
  against: {method: lejepa}
  comparable: false
