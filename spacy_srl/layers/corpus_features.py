"""Shows the whole training corpus to the layers that collect their features from it.

Such a layer has the attribute `COLLECT`: a function of the layer and of the corpus, as the Pairs
of gold batches. It runs before the layer is initialized, and answers for its children too.
"""

from collections.abc import Sequence

from thinc.api import Model

from ..batch.pairs import Pairs

COLLECT = "collect_features"


def needs_corpus(model: Model) -> bool:
    """Tell whether some layer of the model collects features."""
    return any(COLLECT in node.attrs for node in model.walk())


def collect_features(model: Model, corpus: Sequence[Pairs]) -> None:
    """Let the model's layers collect their features."""
    if COLLECT in model.attrs:
        model.attrs[COLLECT](model, corpus)
    else:
        for layer in model.layers:
            collect_features(layer, corpus)
