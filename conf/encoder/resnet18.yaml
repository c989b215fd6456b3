defaults:
  - pretrained
  - _self_

name: timm/resnet18.a1_in1k
size: 64
