"""A spaCy pipeline's word vectors, for a model's vocabulary to start from."""

from collections.abc import Callable, Sequence

import numpy as np
import spacy

from ..kernels.functions import to_host


def make_pipeline_vectors(name: str | None) -> Callable[[Sequence[str]], np.ndarray] | None:
    """Make a function that looks up words in a spaCy pipeline's word vectors.

    name: a pipeline with vectors, which only training needs. None gives no vectors.
    """
    if name is None:
        return None

    def vectors(words: Sequence[str]) -> np.ndarray:
        vocab = spacy.load(name, enable=[]).vocab
        if not vocab.vectors_length:
            raise ValueError(f"The pipeline {name} has no word vectors. Name one that has.")
        # The vocabulary is in lower case, and a name may have a vector only with its capital.
        known = (word if vocab.has_vector(word) else word.capitalize() for word in words)
        return np.stack([to_host(vocab.get_vector(word)) for word in known])

    return vectors
