- claim: A sweep of one factor moves one coordinate, as selectively as the oracle's
  where: {method: dsreg_paper, metric: selectivity}
  rule: matches
  tolerance: 0.02
  against: {method: oracle}
  comparable: false
