# The paper gives no number.
- claim: Through the footprints, each factor matches its coordinate as well as the oracle's
  section: C.6
  where:
    method: dsreg_paper
    metric: ["correlation[0,0]", "correlation[1,1]", "correlation[2,2]", "correlation[3,3]", "correlation[4,4]", "correlation[5,5]"]
  rule: matches
  tolerance: 0.02
  against: {method: oracle}
  control: {method: dsreg_shuffled}
  lead: 0.01
  comparable: false
  cause: On a factor grid the neighbourhoods' shapes give the axes away, as Table 7's row without x shows.
