"""Scores for the rolesets that each predicate's word can have."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..kernels.arrays import Array, distinct, objects, offsets, ragged
from ..kernels.functions import gather, row_dots, sum_rows
from .bag import Bag, init_bag
from .dense import Dense, init_dense
from .join import Join, Source, init_join

_PARTICLE_REACH = 12
_PARTICLE_PRIOR = 0.0, -4.0, 0.0, 2.0, 2.0


@dataclass
class Senses:
    """Every (predicate, possible roleset) of a batch, sorted by predicate."""

    batch: Batch
    predicate: np.ndarray  # (choices,)
    entry: np.ndarray  # (choices,) a position in the next two, which a word's tokens share
    rolesets: np.ndarray  # (entries,)
    features: np.ndarray  # (features, entries) hashes
    particles: np.ndarray  # (entries,) the hash of the word that a phrasal roleset needs, or 0

    @classmethod
    def of(cls, batch: Batch) -> "Senses":
        """Look up the predicates by word, and by lemma where the batch has lemmas."""
        token, strings = batch.predicates.token, batch.strings
        columns = [
            batch.columns[k][token].tolist() for k in ("ORTH", "LEMMA") if k in batch.columns
        ]
        words, word = distinct(zip(*columns))
        found = [batch.inventory.lexicon.senses(*map(strings.__getitem__, key)) for key in words]
        counts = np.array([len(rolesets) for rolesets, _ in found])
        hashes = np.concatenate([features for _, features in found]).T
        return cls(
            batch,
            *ragged(offsets(counts)[word], counts[word]),
            objects([roleset for rolesets, _ in found for roleset in rolesets]),
            hashes[:-1],
            hashes[-1],
        )

    def particle_places(self) -> np.ndarray:
        """(choices,) 0 if the roleset has no particle. Else it is absent (1), near (2), a child
        of the predicate (3) or the next word (4)."""
        batch, wanted = self.batch, self.particles[self.entry]
        features, word = batch.words
        phrasal = wanted.nonzero()[0]
        token = batch.predicates.token[self.predicate[phrasal]]
        left = (batch.starts + batch.lengths)[batch.sentence[token]] - token - 1
        owner, other = ragged(token + 1, np.minimum(left, _PARTICLE_REACH))
        found = (features[1, word][other] == wanted[phrasal][owner]).nonzero()[0]
        owner, other = owner[found], other[found]
        place = np.where(other == token[owner] + 1, 4, 2 + (batch.heads[other] == token[owner]))
        places = (wanted != 0).astype(np.int64)
        np.maximum.at(places, phrasal[owner], place)
        return places


def SenseScorer(
    hidden: int, width: int, rows: int, particles: bool = False
) -> Model[Senses, Array]:
    """Senses -> (choices,): a query from the predicate's vector, times the roleset's embedding.

    particles: add a score for where the sentence has a phrasal roleset's particle.
    """
    layers = [Join(hidden, 1), Dense(width), Bag(width)]
    params: dict = {"places": None} if particles else {}
    return Model(
        "sense_scorer", forward, init=init, layers=layers, dims={"rows": rows}, params=params
    )


def init(model: Model, X: Senses, Y: None = None) -> None:
    hidden, query, embed = model.layers
    init_join(hidden, [X.batch.vectors.width])
    init_dense(query, hidden.get_dim("nO"), scale=0.3)
    init_bag(embed, model.get_dim("rows"), scale=0.02)
    if model.param_names:
        model.set_param("places", model.ops.asarray1f(_PARTICLE_PRIOR))


def forward(model: Model, senses: Senses, is_train: bool) -> tuple[Array, Callable]:
    source = Source(senses.batch.vectors, senses.batch.predicates.token)
    hidden, backprop_hidden = model.layers[0](([source], None), is_train)
    queries, backprop_queries = model.layers[1](hidden, is_train)
    keys, backprop_keys = model.layers[2](senses.features, is_train)
    Q, K = gather(queries, senses.predicate), gather(keys, senses.entry)
    scores = row_dots(Q, K)
    if model.param_names:
        places = senses.particle_places()
        scores += gather(model.get_param("places"), places)

    def backprop(dY: Array) -> None:
        if model.param_names:
            model.inc_grad("places", sum_rows(dY, places, len(_PARTICLE_PRIOR)))
        backprop_keys(sum_rows(Q * dY[:, None], senses.entry, len(keys)))
        backprop_hidden(backprop_queries(sum_rows(K * dY[:, None], senses.predicate, len(queries))))

    return scores, backprop
