"""The rolesets that each predicate of a batch can have."""

from dataclasses import dataclass

import numpy as np

from ..kernels.arrays import columns_of, distinct, lookup, objects, offsets, ragged
from .batch import EncodedBatch

_PARTICLE_REACH = 12


@dataclass
class Senses:
    """Every (predicate, possible roleset) of a batch, sorted by predicate."""

    batch: EncodedBatch
    predicate: np.ndarray  # (choices,)
    entry: np.ndarray  # (choices,) a position in the next two, which a word's tokens share
    rolesets: np.ndarray  # (entries,)
    features: np.ndarray  # (features, entries) hashes
    particles: np.ndarray  # (entries,) the hash of the word that a phrasal roleset needs, or 0

    @classmethod
    def of(cls, batch: EncodedBatch) -> "Senses":
        """Look up the predicates by word, and by lemma where the batch has lemmas."""
        token, strings = batch.predicates.token, batch.strings
        columns = [
            batch.columns[k][token].tolist() for k in ("ORTH", "LEMMA") if k in batch.columns
        ]
        words, word = distinct(zip(*columns))
        found = [batch.inventory.lexicon.senses(*map(strings.__getitem__, key)) for key in words]
        counts = np.array([len(rolesets) for rolesets, _ in found])
        hashes = columns_of([features for _, features in found], counts.sum())
        return cls(
            batch,
            *ragged(offsets(counts)[word], counts[word]),
            objects([roleset for rolesets, _ in found for roleset in rolesets]),
            hashes[:-1],
            hashes[-1],
        )

    def lacks_particle(self) -> np.ndarray:
        """Return, for each choice, whether it is a phrasal roleset whose particle is missing."""
        batch, wanted = self.batch, self.particles[self.entry]
        features, word = batch.words
        lacks = wanted != 0
        if lacks.any():
            present = features[1, word] * len(batch.lengths) + batch.sentence
            sentence = batch.sentence[batch.predicates.token[self.predicate[lacks]]]
            lacks[lacks] = lookup(present, wanted[lacks] * len(batch.lengths) + sentence) < 0
        return lacks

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
