"""One network for verbal predicates and one for nominal ones (Roth and Lapata 2016)."""

from collections.abc import Callable, Sequence

import numpy as np
from thinc.api import Model

from ...batch.pairs import Pairs
from ...kernels.arrays import Array
from ...kernels.functions import gather, to_device_of, zeros
from ...kernels.vectors import Vectors
from ...layers.study import study
from ...stages.kinds import KindFinder, make_kinds

_NOMINAL = ("noun", "adjective")


def ByKind(verbs: Model, nouns: Model, kinds: KindFinder | None = None) -> Model[Pairs, Array]:
    """A pair scorer of two PathNetworks. Adjectives go with nouns, and auxiliaries with verbs.

    Each network's hidden layer and path vectors get their own block of columns.
    """
    if {verbs.name, nouns.name} != {"path_network"}:
        raise ValueError("`verbs` and `nouns` must both be spacy_srl.PathNetwork.v1.")
    attrs = {"kinds": kinds or make_kinds(), "study": _study}
    return Model("by_kind", forward, init=init, layers=[verbs, nouns], attrs=attrs)


def _split(model: Model, pairs: Pairs) -> list[np.ndarray]:
    kinds = model.attrs["kinds"](pairs.batch, pairs.batch.predicates.token)
    is_nominal = np.isin(kinds, _NOMINAL)[pairs.predicate]
    return [(~is_nominal).nonzero()[0], is_nominal.nonzero()[0]]


def _study(model: Model, corpus: Sequence[Pairs]) -> None:
    splits = [_split(model, pairs) for pairs in corpus]
    for i, network in enumerate(model.layers):
        study(network, [pairs.select(split[i]) for pairs, split in zip(corpus, splits)])


def init(model: Model, X: Pairs, Y: Array) -> None:
    for network in model.layers:
        network.initialize(X=X, Y=Y)


def forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    W: list[Array] = [network.get_ref("output").get_param("W") for network in model.layers]
    scores, callbacks = zeros(W[0], len(pairs), W[0].shape[1]), []
    hidden = [zeros(X, len(pairs), len(X)) for X in W]
    embedded = [zeros(W[0], len(pairs.paths), layer.get_dim("path")) for layer in model.layers]
    for network, chosen, H, E in zip(model.layers, _split(model, pairs), hidden, embedded):
        if len(chosen):
            own, rows = pairs.select(chosen), to_device_of(scores, chosen)
            scores[rows], callback = network(own, is_train)
            callbacks.append((rows, callback))
            H[rows] = own.hidden[-1]
            if own.path_vectors is not None:
                E[to_device_of(E, pairs.rows[chosen])] = gather(own.path_vectors.data, own.rows)
    pairs.hidden += hidden
    if any(E.size for E in embedded):
        pairs.path_vectors = Vectors(model.ops.xp.hstack(embedded))

    def backprop(dY: Array) -> None:
        for rows, callback in callbacks:
            callback(dY[rows])

    return scores, backprop
