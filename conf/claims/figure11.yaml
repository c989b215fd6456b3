# The paper gives neither its world nor its grid. ℓ1 succeeds in every cell of ours, so its guarantee is not judged.
- claim: The count succeeds in every cell that Theorem 3 guarantees
  where: {panel: nonlinear, method: exact_count, metric: guaranteed_success}
  <<: &always {section: C.3, paper: 1.0, rule: bound, comparable: false}
- claim: Success extends well beyond the guarantee, to τ = 0.2 and ε = 0.15
  where: {panel: nonlinear, method: exact_count, metric: "success[0.2,0.15]"}
  <<: *always
- claim: ℓ1 gives the count's map of successes, on 104 of 108 cells
  where: {panel: nonlinear, method: exact_l1, metric: agreement}
  <<: *always
  paper: 0.963
  rule: value
  pooled: true
  cause: All disagreement is at our largest threshold, τ = 0.6, where the count fails at N = 16 and ℓ1 does not.
- claim: Linear rows trip the no-cancellation check
  where: {panel: linear, method: world, metric: no_cancellation}
  <<: *always
  paper: 0.0
  better: lower
