"""Thinc layers, one a file. They run on NumPy and on CuPy."""
