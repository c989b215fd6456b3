"""Analytic worlds with exact Jacobians."""
