"""Builds a new model's inventory from its training data."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..vocabulary.inventory import COLUMNS, Inventory
from ..vocabulary.lexicon import Lexicon
from ..vocabulary.spelling import spelling
from .batch import Arguments, Batch


def annotated_predicates(gold: Batch) -> set[tuple[str, str, str]]:
    """The (word, lemma, roleset) triples of a gold batch."""
    token, strings = gold.predicates.token, gold.strings
    words, lemmas = (gold.columns[name][token].tolist() for name in ("ORTH", "LEMMA"))
    triples = set(zip(words, lemmas, gold.predicates.roleset.tolist()))
    return {(strings[word], strings[lemma], roleset) for word, lemma, roleset in triples if roleset}


def collect(
    annotated: Iterable[tuple[Batch, Arguments]],
    *,
    lang: str,
    rolesets: Mapping[str, Any],
    max_words: int,
    descriptions: Mapping[str, Any] | None = None,
    open_senses: bool = False,
) -> Inventory:
    """Build an inventory from gold batches, each with the arguments that the labeler will see.

    The vocabulary has the `max_words` most frequent words that occur at least twice.
    """
    names: dict[str, set[str]] = {name: set() for name in COLUMNS}
    words, frames, repeated = Counter[str](), Counter[str](), Counter[str]()
    roles: set[str] = set()
    predicates: set[tuple[str, str, str]] = set()
    lexicon = Lexicon()
    lexicon.add_rolesets(rolesets)
    for gold, arguments in annotated:
        for name in COLUMNS:
            names[name].update(gold.strings[k] for k in np.unique(gold.columns[name]).tolist())
        keys, counts = np.unique(gold.columns["ORTH"], return_counts=True)
        for key, count in zip(keys.tolist(), counts.tolist()):
            words[spelling(gold.strings[key])[0]] += count
        predicates |= annotated_predicates(gold)
        roles.update(arguments.role.tolist())
        # Partial annotation comes from outside the corpus and need not follow its conventions.
        arguments = arguments[
            gold.columns["covered"][gold.predicates.token[arguments.predicate]] > 0
        ]
        uses = Counter(zip(arguments.predicate.tolist(), arguments.role.tolist()))
        frames.update(role for _, role in uses)
        repeated.update(role for (_, role), count in uses.items() if count > 1)
    lexicon.add_predicates(triple for triple in predicates if triple[1])
    lexicon.learn_endings()
    lexicon.add_predicates(triple for triple in predicates if not triple[1])
    if open_senses:
        lexicon.open_shared_senses()
    frequent = sorted(words, key=lambda word: (-words[word], word))[:max_words]
    vocabulary = [word for word in frequent if word and words[word] > 1]
    return Inventory(
        {
            "lang": lang,
            "labels": {name: sorted(found) for name, found in (names | {"role": roles}).items()},
            "repeats": {role: repeated[role] / max(frames[role], 1) for role in sorted(roles)},
            "vocabulary": vocabulary,
            "classes": bytes([0, *map(lexicon.word_class, vocabulary)]),
            "lexicon": lexicon.to_dict(),
            "descriptions": descriptions,
        }
    )
