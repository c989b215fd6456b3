# The paper's worlds are not given, and "at ceiling" is read as 0.99. Its C.3 concedes that ℓ1 alone leaves a gap on
# minimal differences, and closes it with the count.
- claim: Diverse and nested footprints stay at ceiling up to N = 128
  where: {benchmark: [diverse, nested], method: exact_l1, metric: mcc}
  <<: &ceiling {section: C.3, paper: 0.99, rule: bound, comparable: false}
- claim: Minimal differences stay at ceiling, once the count refines ℓ1
  where: {benchmark: minimal, method: exact_l1_count, metric: mcc}
  <<: *ceiling
- claim: Identical footprints are recovered as a span at every N
  where: {benchmark: identical, method: exact_l1, metric: pair_cca}
  <<: *ceiling
  paper: 0.998
- claim: Identical footprints stay below the ceiling
  where: {benchmark: identical, method: exact_l1, metric: mcc}
  <<: *ceiling
  better: lower

- claim: ℓ1 alone stays at ceiling on minimal differences
  where: {benchmark: minimal, method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  cause: The gap is the relaxation's, since the count closes it on the same Jacobians.
- claim: ℓ1 stays at ceiling on the chain
  where: {benchmark: chain, method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  cause: The gap is the relaxation's, since the log count closes it on the same Jacobians.
