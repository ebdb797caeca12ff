"""Products, scans and index arithmetic, on NumPy and CuPy."""
