"""Encoders: what turns a world's observations into the embedding that all methods share."""
