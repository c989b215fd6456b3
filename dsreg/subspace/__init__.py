"""Step 2: which directions of h are factors."""
