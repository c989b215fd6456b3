- claim: Each factor correlates with its coordinate as well as with the oracle's
  where: {method: dsreg_paper, metric: ['correlation[0,0]', 'correlation[1,1]', 'correlation[2,2]', 'correlation[3,3]', 'correlation[4,4]', 'correlation[5,5]']}
  rule: matches
  tolerance: 0.02
  against: {method: oracle}
  comparable: false
