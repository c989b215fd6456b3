"""Step 1: checks, whitening and pooling, which give a `Problem`."""
