"""Hydra configs, loaded as pkg://dsreg.conf."""
