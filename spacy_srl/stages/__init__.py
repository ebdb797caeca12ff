"""The steps from words to frames: each a model, a loss and a decoder over a batch."""
