"""Checks a teacher's predicates against the lexicon, where that knows better."""

from dataclasses import replace

import numpy as np

from ..batch.batch import Batch
from ..kernels.arrays import objects
from ..stages.kinds import KindFinder
from ..vocabulary.lexicon import WORD_CLASSES


def vetted(silver: Batch, kinds: KindFinder) -> Batch:
    """Return a teacher's batch without the predicates and rolesets that the lexicon rules out.

    Those are nouns and adjectives that have no roleset as such and were never annotated, which a
    teacher takes for predicates by their look. A roleset that the word cannot have becomes unknown.
    """
    lexicon, predicates = silver.inventory.lexicon, silver.predicates
    words = [silver.strings[key] for key in silver.columns["ORTH"][predicates.token].tolist()]
    rolesets = predicates.roleset.tolist()
    possible = {word: lexicon.senses(word)[0] for word in set(words)}
    rolesets = objects([r if r in possible[word] else "" for word, r in zip(words, rolesets)])
    keep = np.ones(len(words), dtype=bool)
    if lexicon.roles:  # there are frame files
        features, word = silver.words
        classes, kind = features[-1, word[predicates.token]], kinds(silver, predicates.token)
        for name in "noun", "adjective":
            doubtful = ((kind == name) & (classes & WORD_CLASSES[name] == 0)).nonzero()[0]
            keep[doubtful] = [
                classes[i] == 0 and words[i].lower() in lexicon.words for i in doubtful
            ]
    arguments = silver.arguments[keep[silver.arguments.predicate]]
    arguments.predicate = (keep.cumsum() - 1)[arguments.predicate]
    return replace(
        silver, predicates=replace(predicates, roleset=rolesets)[keep], arguments=arguments
    )
