"""Step 4: criteria of sparsity, and their minimisers."""
