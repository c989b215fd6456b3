"""The benchmark behind `make speed`."""
