# The paper fits its environments with no tuning. Here that is 8 × 8 pooling, with FetchSlide seen from the front.
- claim: Untuned, DSReg lowers the sparse error in TwoRoom and PushT
  where: {benchmark: [tworoom, pusht], camera: top, pool: 8, method: dsreg_paper, metric: sparse_error}
  <<: &ahead {rule: beats, better: lower, against: {method: lejepa}, comparable: false}
- claim: Untuned, DSReg lowers the sparse error in FetchSlide
  where: {benchmark: fetchslide, camera: front, pool: 8, method: dsreg_paper, metric: sparse_error}
  <<: *ahead
