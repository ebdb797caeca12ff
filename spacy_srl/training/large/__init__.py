"""Prepares the training data of the large English model."""
