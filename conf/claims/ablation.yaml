- claim: With the first camera and pooling, DSReg lowers the sparse error in TwoRoom and PushT
  where: {benchmark: [tworoom, pusht], camera: top, pool: 8, method: dsreg_paper, metric: sparse_error}
  <<: &ahead {rule: beats, better: lower, against: {method: lejepa}}
- claim: With the first camera and pooling, DSReg lowers the sparse error in FetchSlide
  where: {benchmark: fetchslide, camera: front, pool: 8, method: dsreg_paper, metric: sparse_error}
  <<: *ahead
