# The paper leaves the states, the thresholds and the budgets of queries open.
- claim: DSReg improves editing in TwoRoom
  where: {benchmark: tworoom, metric: edit_success, method: dsreg_paper}
  <<: &ahead {rule: beats, against: {method: lejepa}, comparable: false}
- claim: DSReg improves editing in PushT, of one factor and of two
  where: {state: pose, metric: [edit_success, compositional_success], method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves editing in FetchSlide
  where: {benchmark: fetchslide, metric: edit_success, method: dsreg_paper}
  <<: *ahead

- claim: DSReg improves control on PushT's pose
  where: {state: pose, metric: control_success, method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves rollout on PushT's pose
  where: {state: pose, metric: rollout_r2, method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves surprise detection on PushT's pose
  where: {state: pose, metric: surprise_auroc, method: dsreg_paper}
  <<: *ahead

- claim: DSReg improves control on PushT's full state
  where: {state: full, frames: 1, metric: control_success, method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves rollout on PushT's full state
  where: {state: full, frames: 1, metric: rollout_r2, method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves surprise detection on PushT's full state
  where: {state: full, frames: 1, metric: surprise_auroc, method: dsreg_paper}
  <<: *ahead

- claim: DSReg improves control on PushT's full state, from two frames
  where: {state: full, frames: 2, metric: control_success, method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves rollout on PushT's full state, from two frames
  where: {state: full, frames: 2, metric: rollout_r2, method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves surprise detection on PushT's full state, from two frames
  where: {state: full, frames: 2, metric: surprise_auroc, method: dsreg_paper}
  <<: *ahead

- claim: LeJEPA's rollout R² is negative
  where: {method: lejepa, metric: rollout_r2}
  paper: 0
  rule: bound
  better: lower
  comparable: false
