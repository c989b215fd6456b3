"""Minimisers over the orthogonal group."""
