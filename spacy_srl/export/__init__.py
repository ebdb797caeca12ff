"""Frames as JSON, tables and span groups."""
