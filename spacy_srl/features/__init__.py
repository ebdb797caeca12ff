"""Indicator features over a batch, as arrays of hashes."""
