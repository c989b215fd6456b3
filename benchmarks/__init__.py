"""Worlds: they give latents, observations and transitions, and know nothing of methods."""
