# The values of (a) are from the authors' repository. Our encoder and our number of states are not theirs.
- where: {panel: released, method: lejepa, metric: mcc, n_latents: &sizes [4, 6, 8, 10, 12, 14]}
  paper: [0.769, 0.684, 0.640, 0.596, 0.557, 0.524]
- claim: DSReg lifts a learned encoder to near the ceiling at every N
  where: {panel: released, method: dsreg_paper, metric: mcc, n_latents: *sizes}
  paper: [0.997, 0.995, 0.994, 0.993, 0.993, 0.973]
  <<: &value {section: "4.1", rule: value, comparable: false}
  tolerance: 0.002
  control: {method: dsreg_shuffled}
- claim: The encoder holds the state at every N
  where: {panel: released, method: lejepa, metric: dense_r2, n_latents: *sizes}
  paper: [0.995, 0.992, 0.989, 0.986, 0.988, 0.977]
  <<: *value
  tolerance: 0.004

# The paper draws (b) and gives no numbers: "near-perfect" is read as 0.99. Its C.3 concedes that ℓ1 alone leaves a gap
# on minimal differences, and closes it with the count.
- claim: Diverse and nested footprints are recovered
  where: {panel: regimes, benchmark: [diverse, nested], method: exact_l1, metric: mcc}
  <<: &ceiling {section: "4.2", paper: 0.99, rule: bound, comparable: false}
- claim: Footprints that differ in one row are recovered, once the count refines ℓ1
  where: {panel: regimes, benchmark: minimal, method: exact_l1_count, metric: mcc}
  <<: *ceiling
- claim: Identical footprints are recovered as a span
  where: {panel: regimes, benchmark: identical, method: exact_l1, metric: pair_cca}
  <<: *ceiling
  paper: 0.998

- claim: At strength 1, where x is not nearly z, DSReg is above raw x
  where: {panel: strong, method: dsreg_paper, metric: mcc}
  rule: beats
  against: {method: raw_x}
  cause: At N = 14 the local regressions are too coarse for this world; with h = Qz on three tuning seeds they give 0.89, and exact Jacobians 0.97.
