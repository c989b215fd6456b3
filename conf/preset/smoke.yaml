# @package _global_
# Everything at a size that only shows that it runs. `dsreg reproduce` also cuts each numeric sweep to its first value.
smoke: true
samples:
  fit: 400
  test: 300
