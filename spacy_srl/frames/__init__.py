"""Frames as they are stored on a Doc, and as users read them."""
