"""Scores for the rolesets that each predicate's word can have."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from thinc.api import Model

from ..arrays import Array, objects, offsets, ragged
from ..batch import Batch
from .bag import Bag, init_bag
from .dense import Dense, init_dense
from .functions import gather, row_dots, sum_rows
from .join import Join, Source, init_join


@dataclass
class Senses:
    """Every (predicate, possible roleset) of a batch, sorted by predicate."""

    batch: Batch
    predicate: np.ndarray  # (choices,)
    entry: np.ndarray  # (choices,) a position in the next two, which a word's tokens share
    rolesets: np.ndarray  # (entries,)
    features: np.ndarray  # (features, entries) hashes

    @classmethod
    def of(cls, batch: Batch) -> "Senses":
        """Look up the predicates by word, and by lemma where the batch has lemmas."""
        token, strings = batch.predicates.token, batch.strings
        columns = [
            batch.columns[k][token].tolist() for k in ("ORTH", "LEMMA") if k in batch.columns
        ]
        words: dict[tuple, int] = {}
        word = np.array([words.setdefault(key, len(words)) for key in zip(*columns)])
        found = [batch.inventory.lexicon.senses(*[strings[k] for k in key]) for key in words]
        counts = np.array([len(rolesets) for rolesets, _ in found])
        return cls(
            batch,
            *ragged(offsets(counts)[word], counts[word]),
            objects([roleset for rolesets, _ in found for roleset in rolesets]),
            np.concatenate([features for _, features in found]).T,
        )


def SenseScorer(hidden: int, width: int, rows: int) -> Model[Senses, Array]:
    """Senses -> (choices,): a query from the predicate's vector, times the roleset's embedding."""
    layers = [Join(hidden, 1), Dense(width), Bag(width)]
    return Model("sense_scorer", forward, init=init, layers=layers, dims={"rows": rows})


def init(model: Model, X: Senses, Y: None = None) -> None:
    hidden, query, embed = model.layers
    init_join(hidden, [X.batch.vectors.width])
    init_dense(query, hidden.get_dim("nO"), scale=0.3)
    init_bag(embed, model.get_dim("rows"), scale=0.02)


def forward(model: Model, senses: Senses, is_train: bool) -> tuple[Array, Callable]:
    source = Source(senses.batch.vectors, senses.batch.predicates.token)
    hidden, backprop_hidden = model.layers[0](([source], None), is_train)
    queries, backprop_queries = model.layers[1](hidden, is_train)
    keys, backprop_keys = model.layers[2](senses.features, is_train)
    Q, K = gather(queries, senses.predicate), gather(keys, senses.entry)

    def backprop(dY: Array) -> None:
        backprop_keys(sum_rows(Q * dY[:, None], senses.entry, len(keys)))
        backprop_hidden(backprop_queries(sum_rows(K * dY[:, None], senses.predicate, len(queries))))

    return row_dots(Q, K), backprop
