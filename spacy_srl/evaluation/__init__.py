"""Comparing a system's output with gold data: scores, significance and analyses."""
