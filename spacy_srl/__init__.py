"""Semantic role labeling for spaCy."""

from .frames import Argument, Frame
from .records import mark_predicates

__all__ = ["Argument", "Frame", "mark_predicates"]
