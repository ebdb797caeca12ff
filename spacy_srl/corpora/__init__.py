"""Text at any scale: files → texts → shards → labelled shards, in one process or many."""

SHARD_SIZE = 200_000  # characters: a few seconds of work
