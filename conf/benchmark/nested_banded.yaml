defaults:
  - diverse
  - _self_

mask:
  _target_: dsreg.benchmarks.synthetic.masks.nested_banded
