defaults:
  - pretrained
  - _self_

name: facebook/dinov2-small
size: 84 # 6 × 6 patches
bf16: true
