"""Labelling text at any scale: files become texts, then shards, then labelled shards."""

SHARD_SIZE = 200_000  # characters: a few seconds of work
