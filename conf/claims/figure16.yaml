# The paper gives no number.
- claim: Through the footprints, each sweep moves one coordinate, as selectively as the oracle's
  section: C.6
  where: {method: dsreg_paper, metric: selectivity}
  rule: matches
  tolerance: 0.02
  against: {method: oracle}
  control: {method: dsreg_shuffled}
  lead: 0.01
  comparable: false
  cause: On a factor grid the neighbourhoods' shapes give the axes away, as Table 7's row without x shows.
