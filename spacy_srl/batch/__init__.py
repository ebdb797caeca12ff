"""Docs to arrays and back."""
