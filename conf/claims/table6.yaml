# The paper gives no formula for retrieval cost or sparse error, so their values compare in direction only.
- claim: DSReg lowers the sparse error in TwoRoom
  where: {benchmark: tworoom, method: dsreg_paper, metric: sparse_error}
  paper: 0.58
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
- {where: {benchmark: tworoom, method: lejepa, metric: sparse_error}, paper: 0.81}
- {where: {benchmark: tworoom, method: lejepa, metric: retrieval_cost}, paper: 1.31}
- {where: {benchmark: tworoom, method: dsreg_paper, metric: retrieval_cost}, paper: 1.31}

- claim: DSReg lowers the sparse error in PushT
  where: {benchmark: pusht, method: dsreg_paper, metric: sparse_error}
  paper: 1.1
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
- {where: {benchmark: pusht, method: lejepa, metric: sparse_error}, paper: 1.45}
- {where: {benchmark: pusht, method: lejepa, metric: retrieval_cost}, paper: 1.45}
- {where: {benchmark: pusht, method: dsreg_paper, metric: retrieval_cost}, paper: 1.45}

- claim: DSReg lowers the sparse error in FetchSlide
  where: {benchmark: fetchslide, method: dsreg_paper, metric: sparse_error}
  paper: 0.85
  rule: beats
  better: lower
  against: {method: lejepa}
  comparable: false
- {where: {benchmark: fetchslide, method: lejepa, metric: sparse_error}, paper: 1.24}
- {where: {benchmark: fetchslide, method: lejepa, metric: retrieval_cost}, paper: 1.43}
- {where: {benchmark: fetchslide, method: dsreg_paper, metric: retrieval_cost}, paper: 1.43}

- claim: The rotation leaves the retrieval cost unchanged
  where: {method: dsreg_paper, metric: retrieval_cost}
  rule: matches
  tolerance: 0.005
  against: {method: lejepa}
  comparable: false
- claim: Dense R² is 1 after the rotation
  where: {method: dsreg_paper, metric: dense_r2}
  paper: 1
  rule: value
  tolerance: 0.005
- {where: {method: lejepa, metric: dense_r2}, paper: 1}
