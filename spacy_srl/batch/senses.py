"""The rolesets that each predicate of a batch can have."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..kernels.arrays import columns_of, distinct, lookup, objects, offsets, ragged
from ..vocabulary.conjugation import Conjugation
from .batch import EncodedBatch

_PARTICLE_REACH = 12
# The place of a particle that is the next word.
_NEXT = 4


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

    def is_unfit(self, kinds: np.ndarray) -> np.ndarray:
        """Return, for each choice of a lemma and a class of verbs, whether it cannot be right.

        It cannot if it is of another kind than its predicate, or a phrase that does not follow.
        """
        batch, rules = self.batch, self.batch.inventory.lexicon.conjugation
        if not batch.inventory.lexicon.open_senses or rules is None:
            return np.zeros(len(self.entry), dtype=bool)
        own = objects([_kind_of(name, rules) for name in self.rolesets.tolist()])
        unfit = own[self.entry] != np.where(kinds == "auxiliary", "verb", kinds)[self.predicate]
        places = self.particle_places()
        for i in (places == _NEXT).nonzero()[0].tolist():
            rest = self.rolesets[self.entry[i]].rpartition(".")[0].split("_")[1:]
            following = batch.columns["ORTH"][batch.predicates.token[self.predicate[i]] + 1 :]
            unfit[i] |= rest != [batch.strings[k].lower() for k in following[: len(rest)].tolist()]
        return unfit | ((places > 0) & (places < _NEXT))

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
        place = np.where(other == token[owner] + 1, _NEXT, 2 + (batch.heads[other] == token[owner]))
        places = (wanted != 0).astype(np.int64)
        np.maximum.at(places, phrasal[owner], place)
        return places


@lru_cache(maxsize=2**15)
def _kind_of(roleset: str, rules: Conjugation) -> str:
    name, _, sense = roleset.rpartition(".")
    if sense.startswith("n"):
        return "noun"
    return "verb" if rules.is_infinitive(name.partition("_")[0]) else "adjective"
