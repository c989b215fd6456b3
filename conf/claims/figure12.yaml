# The paper's masks are not given. "Mixed" is read as below its 0.9 line, and "the ceiling" as 0.99.
- claim: Linear rows give a mixed rotation
  where: {panel: main, gamma: 0.0, method: &both [exact_l1, dsreg_paper], metric: mcc}
  <<: &line {section: C.3, paper: 0.9, rule: value, comparable: false}
  better: lower
  cause: Our masks give each local latent a row of its own, which identifies it even when the rows are linear.
- claim: Recovery crosses 0.9 between γ = 0 and 0.1
  where: {panel: main, gamma: 0.1, method: *both, metric: mcc}
  <<: *line
  control: {gamma: 0.0}
  cause: Our masks are already recovered at γ = 0, so there is nothing to cross.
- claim: Recovery is at ceiling from γ = 0.35
  where: {panel: main, gamma: [0.35, 1.0], method: exact_l1, metric: mcc}
  <<: *line
  paper: 0.99
  rule: bound
- claim: Exact and estimated Jacobians agree closely
  section: C.3
  where: {panel: main, method: dsreg_paper, metric: mcc}
  rule: matches
  against: {method: exact_l1}
  tolerance: 0.01
  comparable: false
  cause: Not established; the gap is largest at N = 32 and γ = 1, and auto closes it on the same data.
