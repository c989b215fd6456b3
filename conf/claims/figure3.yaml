# MCC is within 0.002 of the paper's three decimals, and dense R² within the 0.004 that goes with it.
- claim: DSReg recovers the latents of a learned encoder at N = 4
  where: {panel: released, n_latents: 4, method: dsreg_paper, metric: mcc}
  paper: 0.997
  rule: value
  tolerance: 0.002
- claim: The encoder holds the state at N = 4
  where: {panel: released, n_latents: 4, method: lejepa, metric: dense_r2}
  paper: 0.995
  rule: value
  tolerance: 0.004
- {where: {panel: released, n_latents: 4, method: lejepa, metric: mcc}, paper: 0.769}

- claim: DSReg recovers the latents of a learned encoder at N = 6
  where: {panel: released, n_latents: 6, method: dsreg_paper, metric: mcc}
  paper: 0.995
  rule: value
  tolerance: 0.002
- claim: The encoder holds the state at N = 6
  where: {panel: released, n_latents: 6, method: lejepa, metric: dense_r2}
  paper: 0.992
  rule: value
  tolerance: 0.004
- {where: {panel: released, n_latents: 6, method: lejepa, metric: mcc}, paper: 0.684}

- claim: DSReg recovers the latents of a learned encoder at N = 8
  where: {panel: released, n_latents: 8, method: dsreg_paper, metric: mcc}
  paper: 0.994
  rule: value
  tolerance: 0.002
- claim: The encoder holds the state at N = 8
  where: {panel: released, n_latents: 8, method: lejepa, metric: dense_r2}
  paper: 0.989
  rule: value
  tolerance: 0.004
- {where: {panel: released, n_latents: 8, method: lejepa, metric: mcc}, paper: 0.64}

- claim: DSReg recovers the latents of a learned encoder at N = 10
  where: {panel: released, n_latents: 10, method: dsreg_paper, metric: mcc}
  paper: 0.993
  rule: value
  tolerance: 0.002
- claim: The encoder holds the state at N = 10
  where: {panel: released, n_latents: 10, method: lejepa, metric: dense_r2}
  paper: 0.986
  rule: value
  tolerance: 0.004
- {where: {panel: released, n_latents: 10, method: lejepa, metric: mcc}, paper: 0.596}

- claim: DSReg recovers the latents of a learned encoder at N = 12
  where: {panel: released, n_latents: 12, method: dsreg_paper, metric: mcc}
  paper: 0.993
  rule: value
  tolerance: 0.002
- claim: The encoder holds the state at N = 12
  where: {panel: released, n_latents: 12, method: lejepa, metric: dense_r2}
  paper: 0.988
  rule: value
  tolerance: 0.004
- {where: {panel: released, n_latents: 12, method: lejepa, metric: mcc}, paper: 0.557}

- claim: DSReg recovers the latents of a learned encoder at N = 14
  where: {panel: released, n_latents: 14, method: dsreg_paper, metric: mcc}
  paper: 0.973
  rule: value
  tolerance: 0.002
- claim: The encoder holds the state at N = 14
  where: {panel: released, n_latents: 14, method: lejepa, metric: dense_r2}
  paper: 0.977
  rule: value
  tolerance: 0.004
- {where: {panel: released, n_latents: 14, method: lejepa, metric: mcc}, paper: 0.524}

- claim: The rotation beats the unrotated encoder at every N
  where: {panel: released, method: dsreg_paper, metric: mcc}
  rule: beats
  against: {method: lejepa}

# The paper draws Figure 3b and gives no numbers: "near-perfect" is read as 0.99.
- claim: ℓ1 recovers diverse and nested footprints
  where: {panel: regimes, benchmark: [diverse, nested], method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
- claim: ℓ1 alone recovers footprints that differ in one row
  where: {panel: regimes, benchmark: minimal, method: exact_l1, metric: mcc}
  paper: 0.99
  rule: bound
  comparable: false
- claim: Identical footprints are recovered as a span
  where: {panel: regimes, benchmark: identical, method: exact_l1, metric: pair_cca}
  paper: 0.998
  rule: bound
  comparable: false
