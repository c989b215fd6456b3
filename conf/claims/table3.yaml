# The paper does not define its two renderers exactly, so no value is strictly comparable.
- {where: {benchmark: visual_factors, method: lejepa, metric: &all [dense_r2, mcc, few_shot_r2, sparse_error]}, paper: [0.918, 0.625, -0.081, 2.13]}
- {where: {benchmark: visual_factors, method: dsreg_paper, metric: *all}, paper: [0.918, 0.958, 0.882, 1.35]}
- {where: {benchmark: object_scenes, method: lejepa, metric: *all}, paper: [0.924, 0.591, -0.143, 2.29]}
- {where: {benchmark: object_scenes, method: dsreg_paper, metric: *all}, paper: [0.924, 0.961, 0.899, 1.41]}

- claim: DSReg recovers the latents from pixels
  where: {method: dsreg_paper, metric: mcc, benchmark: &worlds [visual_factors, object_scenes]}
  paper: [0.958, 0.961]
  <<: &value {section: C.5, rule: value, tolerance: 0.01, control: {method: dsreg_shuffled}, lead: 0.01, comparable: false}
- claim: Eight labels then read out each latent
  where: {method: dsreg_paper, metric: few_shot_r2, benchmark: *worlds}
  paper: [0.882, 0.899]
  <<: *value
  tolerance: 0.02
- claim: DSReg lowers the sparse error
  where: {method: dsreg_paper, metric: sparse_error, benchmark: *worlds}
  paper: [1.35, 1.41]
  <<: *value
  rule: beats
  better: lower
  against: {method: lejepa}
