"""Trains the sentence splitter on plain text, for any language that writes spaces."""
