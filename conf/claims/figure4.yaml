# The paper leaves the states, the thresholds and the budgets of queries open. "Nearly every run" is read as 9 in 10.
- claim: DSReg improves editing in TwoRoom
  where: {panel: main, benchmark: tworoom, metric: edit_success, method: dsreg_paper}
  <<: &ahead {section: "4.3", rule: wins, share: 0.9, against: {method: lejepa}, control: {method: dsreg_shuffled}, comparable: false}
- claim: DSReg improves editing in PushT, of one factor and of two
  where: {panel: main, benchmark: pusht, metric: [edit_success, compositional_success], method: dsreg_paper}
  <<: *ahead
  cause: &uneven PushT's states are not Gaussian, so h alone gives the axes away, and FastICA does as well.
- claim: DSReg improves editing in FetchSlide
  where: {panel: main, benchmark: fetchslide, metric: edit_success, method: dsreg_paper}
  <<: *ahead
- claim: DSReg improves control
  where: {panel: main, benchmark: pusht, metric: control_success, method: dsreg_paper}
  <<: *ahead
  cause: *uneven
- claim: DSReg improves rollout
  where: {panel: main, benchmark: pusht, metric: rollout_r2, method: dsreg_paper}
  <<: *ahead
  cause: *uneven
- claim: DSReg improves surprise detection
  where: {panel: main, benchmark: pusht, metric: surprise_auroc, method: dsreg_paper}
  <<: *ahead
  cause: *uneven
# The paper gives no number: "usable" is read as better than predicting no change.
- claim: After the rotation, the five-step model is usable
  section: C.4
  where: {panel: main, benchmark: pusht, metric: rollout_r2, method: dsreg_paper}
  rule: beats
  against: {method: nothing_moves}
  comparable: false
  cause: One input for each output is too few for PushT's full state, where the true basis fails too.
- claim: LeJEPA's rollout R² is negative
  section: C.4
  where: {panel: main, benchmark: pusht, method: lejepa, metric: rollout_r2}
  paper: 0
  rule: bound
  better: lower
  comparable: false
