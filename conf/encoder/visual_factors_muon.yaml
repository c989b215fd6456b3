# For Figure 14. With AdamW alone, the encoder loses the difference within pairs of correlated factors.
defaults:
  - visual_factors_lejepa
  - _self_

recipe:
  muon_lr: 0.02
