# With the recipe of the visual factors, half of the seeds lose one lane.
defaults:
  - visual_factors_lejepa
  - _self_

objective:
  weight: 0.015
recipe:
  steps: 900
  lr: 0.02
