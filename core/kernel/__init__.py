"""Kernels, windows and the tuning of their width, with all that makes them fast."""
