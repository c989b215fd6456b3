"""The steps strung together: `paper` is the published method, and `auto` is ours."""
