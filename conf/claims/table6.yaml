# The paper gives no formula for either column. No rotation changes the retrieval cost or dense R², so neither is judged.
- {where: {method: [lejepa, dsreg_paper], metric: retrieval_cost, benchmark: &worlds [tworoom, pusht, fetchslide]}, paper: [1.31, 1.45, 1.43]}
- {where: {method: lejepa, metric: sparse_error, benchmark: *worlds}, paper: [0.81, 1.45, 1.24]}

- claim: DSReg lowers the sparse error in TwoRoom
  where: {benchmark: tworoom, method: dsreg_paper, metric: sparse_error}
  paper: 0.58
  <<: &ahead {section: C.8, rule: beats, better: lower, against: {method: lejepa}, control: {method: dsreg_shuffled}, comparable: false}
- claim: DSReg lowers the sparse error in PushT
  where: {benchmark: pusht, method: dsreg_paper, metric: sparse_error}
  paper: 1.10
  <<: *ahead
- claim: DSReg lowers the sparse error in FetchSlide
  where: {benchmark: fetchslide, method: dsreg_paper, metric: sparse_error}
  paper: 0.85
  <<: *ahead
