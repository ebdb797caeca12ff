"""Text at any scale: files → texts → shards → labelled shards, in one process or many."""
