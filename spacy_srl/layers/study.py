"""Some layers need the whole training corpus before they are initialized.

Such a layer has the attribute "study": a function of the layer and of the corpus, as the Pairs of
gold batches. It answers for the layer's children too.
"""

from collections.abc import Sequence

from thinc.api import Model

from ..batch.pairs import Pairs


def studies(model: Model) -> bool:
    return any("study" in node.attrs for node in model.walk())


def study(model: Model, corpus: Sequence[Pairs]) -> None:
    if "study" in model.attrs:
        model.attrs["study"](model, corpus)
    else:
        for layer in model.layers:
            study(layer, corpus)
