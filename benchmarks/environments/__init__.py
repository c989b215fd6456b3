"""Simulated environments, driven by scripted policies."""
