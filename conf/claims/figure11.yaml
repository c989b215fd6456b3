- claim: Every cell that Theorem 3 guarantees succeeds, for the count and for ℓ1
  where: {panel: nonlinear, method: [exact_count, exact_l1], metric: guaranteed_success}
  paper: 1.0
  rule: bound
# 104 of 108 cells, on a grid that the paper does not give.
- claim: ℓ1 gives the same map of successes as the count
  where: {panel: nonlinear, method: exact_l1, metric: agreement}
  paper: 0.963
  rule: bound
  comparable: false
- claim: Linear rows trip the no-cancellation check
  where: {panel: linear, method: world, metric: no_cancellation}
  paper: 0.0
  rule: bound
  better: lower
