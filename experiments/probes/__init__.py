"""Probes: each scores a method's code, with the labels."""
