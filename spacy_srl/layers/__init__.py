"""The thinc layers that the stages are built from, one a file. They run on NumPy and on CuPy."""
