# For Figure 5b: long training, with a like variance in all directions. After Table 3's short recipe the spare
# outputs are smooth curves of position, which the paper's cut takes for factors.
defaults:
  - visual_factors_lejepa
  - _self_

width: 16
objective:
  weight: 0.009 # in proportion to the width, since a slice sees less of each direction
  slices: 256
recipe:
  steps: 6000
  muon_lr: 0.01
