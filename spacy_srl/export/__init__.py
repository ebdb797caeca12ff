"""Frames as tables, pictures, span groups and AllenNLP's objects."""
