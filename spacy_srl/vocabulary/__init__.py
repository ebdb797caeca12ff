"""What a model knows of words and labels, besides its weights."""
