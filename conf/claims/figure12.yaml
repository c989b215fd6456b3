# The paper's masks are not given. "Mixed" is read as below its 0.9 line, and "the ceiling" as 0.99.
- claim: Linear rows give a mixed rotation
  where: {panel: main, gamma: 0.0, method: &both [exact_l1, dsreg_paper], metric: mcc}
  <<: &line {section: C.3, paper: 0.9, rule: value, comparable: false}
  better: lower
  cause: Recovery at γ = 0 is short of the ceiling at every N, but our sparse rows still pin most latents, so only the nested mask at N = 8 falls below 0.9.
- claim: Recovery crosses 0.9 between γ = 0 and 0.1
  where: {panel: main, gamma: 0.1, method: *both, metric: mcc}
  <<: *line
  control: {gamma: 0.0}
  cause: With our functions the rise comes later, between γ = 0.1 and 0.35.
- claim: Recovery is at ceiling from γ = 0.35
  where: {panel: main, gamma: [0.35, 1.0], method: exact_l1, metric: mcc}
  <<: *line
  paper: 0.99
  rule: bound
  cause: Every mean is above 0.99, but at γ = 0.35 a few seeds keep a mixed pair, so the interval dips below.
- claim: Exact and estimated Jacobians agree closely
  section: C.3
  where: {panel: main, method: dsreg_paper, metric: mcc}
  rule: matches
  against: {method: exact_l1}
  tolerance: 0.01
  comparable: false
  cause: Among 32 latents the nearest of 10,000 states are far apart, so local regressions see little of the nonlinearity that separates latents.
