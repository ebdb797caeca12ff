"""One network for verbal predicates and one for nominal ones (Roth and Lapata 2016)."""

from collections.abc import Callable, Sequence

import numpy as np
from thinc.api import Model

from ...batch.pairs import Pairs
from ...kernels.arrays import Array
from ...kernels.functions import gather, to_device_of, zeros
from ...kernels.vectors import Rows, Vectors
from ...layers.corpus_features import COLLECT, collect_features
from ...layers.naming import children
from ...layers.pair_sum import PairScores
from ...stages.kinds import KindFinder, make_kinds

_NOMINAL = ("noun", "adjective")


def ByKind(
    verbs: Model, nouns: Model, *, kinds: KindFinder | None = None
) -> Model[Pairs, PairScores]:
    """Build a pair scorer of two PathNetworks, for verbal and for nominal predicates.

    Adjectives go with nouns, and auxiliaries with verbs. Each network's hidden layer and path
    vectors get their own block of columns.

    kinds: tells a predicate's kind. The default fits Universal Dependencies.
    """
    if {verbs.name, nouns.name} != {"path_network"}:
        raise ValueError("`verbs` and `nouns` must both be spacy_srl.PathNetwork.v1.")
    attrs = {"kinds": kinds or make_kinds(), COLLECT: _collect}
    return Model("by_kind", _forward, init=_init, attrs=attrs, **children(verbs=verbs, nouns=nouns))


def _split(model: Model, pairs: Pairs) -> list[np.ndarray]:
    kinds = model.attrs["kinds"](pairs.batch, pairs.batch.predicates.token)
    is_nominal = np.isin(kinds, _NOMINAL)[pairs.predicate]
    return [(~is_nominal).nonzero()[0], is_nominal.nonzero()[0]]


def _collect(model: Model, corpus: Sequence[Pairs]) -> None:
    splits = [_split(model, pairs) for pairs in corpus]
    for i, network in enumerate(model.layers):
        collect_features(network, [pairs.select(split[i]) for pairs, split in zip(corpus, splits)])


def _init(model: Model, X: Pairs, Y: Array) -> None:
    for network in model.layers:
        network.initialize(X=X, Y=Y)


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
    W: list[Array] = [network.get_ref("output").get_param("W") for network in model.layers]
    scores, callbacks = zeros(W[0], len(pairs), W[0].shape[1]), []
    hidden = [zeros(X, len(pairs), len(X)) for X in W]
    embedded = [zeros(W[0], len(pairs), layer.get_dim("path")) for layer in model.layers]
    for network, chosen, H, E in zip(model.layers, _split(model, pairs), hidden, embedded):
        if len(chosen):
            own, rows = pairs.select(chosen), to_device_of(scores, chosen)
            output, callback = network(own, is_train)
            callbacks.append((rows, callback))
            scores[rows], H[rows] = output.scores, output.hidden[0]
            if output.paths is not None:
                E[rows] = gather(output.paths.vectors.data, output.paths.rows)
    paths = model.ops.xp.hstack(embedded)

    def backprop(dY: Array) -> None:
        for rows, callback in callbacks:
            callback(dY[rows])

    return PairScores(scores, tuple(hidden), Rows(Vectors(paths)) if paths.size else None), backprop
