# The paper draws bars and gives no numbers: "insensitive" is read as within 0.01, and "exact recovery" as 0.99.
- claim: The surrogate does not matter on diverse footprints
  where: {panel: criteria, benchmark: diverse, method: [exact_sqrt, exact_log], metric: mcc}
  <<: &flat {section: C.3, rule: matches, tolerance: 0.01, against: {method: exact_l1}, comparable: false}
- claim: The anchor budget does not matter on diverse footprints
  where: {panel: anchors, benchmark: diverse, anchors: [8, 32, 512], method: exact_l1, metric: mcc}
  <<: *flat
  against: {anchors: 128}
- claim: More anchors help on minimal differences
  section: C.3
  where: {panel: anchors, benchmark: minimal, anchors: 512, method: exact_l1, metric: mcc}
  rule: beats
  against: {anchors: 8}
  comparable: false
- claim: The hard count recovers at least as well as ℓ1
  where: {panel: criteria, method: exact_count, metric: mcc}
  <<: *flat
  rule: value
- claim: Refining ℓ1 by the count closes the gap on minimal differences
  section: C.3
  where: {panel: criteria, benchmark: minimal, method: exact_l1_count, metric: mcc}
  paper: 0.99
  rule: bound
  control: {method: exact_l1}
  comparable: false
