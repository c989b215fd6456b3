# The paper draws bars and gives no numbers: "insensitive" is read as within 0.01, and "exact recovery" as 0.99.
- claim: The surrogate does not matter on diverse footprints
  where: {panel: criteria, benchmark: diverse, method: [exact_sqrt, exact_log], metric: mcc}
  rule: matches
  against: {method: exact_l1}
  tolerance: 0.01
  comparable: false
- claim: The anchor budget does not matter on diverse footprints
  where: {panel: anchors, benchmark: diverse, anchors: [8, 32, 512], method: exact_l1, metric: mcc}
  rule: matches
  against: {anchors: 128}
  tolerance: 0.01
  comparable: false
- claim: More anchors help on minimal differences
  where: {panel: anchors, benchmark: minimal, anchors: 512, method: exact_l1, metric: mcc}
  rule: beats
  against: {anchors: 8}
  comparable: false
- claim: The hard count recovers at least as well as ℓ1
  where: {panel: criteria, method: exact_count, metric: mcc}
  rule: value
  against: {method: exact_l1}
  tolerance: 0.01
  comparable: false
- claim: Refining ℓ1 by the count closes the gap to exact recovery
  where: {panel: criteria, method: exact_l1_count, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
