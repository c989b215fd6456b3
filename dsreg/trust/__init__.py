"""Step 5: the evidence for each latent."""
