"""Worlds that render Gaussian latents as 64 × 64 frames."""
