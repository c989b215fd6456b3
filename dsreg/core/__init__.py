"""Blocks of arrays, linear algebra, limits and atomic writes. It knows nothing of the method."""
