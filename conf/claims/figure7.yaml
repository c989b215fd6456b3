# The paper's worlds are not given, and "at ceiling" is read as 0.99. The worst N decides.
- claim: ℓ1 stays at ceiling on diverse and nested footprints up to N = 128
  where: {benchmark: [diverse, nested], method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
- claim: ℓ1 alone stays at ceiling on minimal differences
  where: {benchmark: minimal, method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
- claim: ℓ1 refined by the count stays at ceiling on minimal differences
  where: {benchmark: minimal, method: exact_l1_count, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
- claim: ℓ1 stays at ceiling wherever footprints differ, tried on the chain
  where: {benchmark: chain, method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
- claim: Identical footprints are recovered as a span at every N
  where: {benchmark: identical, method: exact_l1, metric: pair_cca}
  paper: 0.998
  rule: bound
  comparable: false
- claim: Identical footprints stay below the ceiling
  where: {benchmark: identical, method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  better: lower
  comparable: false
