"""Everything that a model knows besides its weights: labels, vocabulary and lexicon."""

from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from spacy.strings import StringStore, get_string_id

from ..kernels.arrays import columns_of, objects
from .descriptions import Descriptions
from .lexicon import Lexicon
from .marks import mark_bits
from .spelling import plain, spelling

COLUMNS = ("POS", "TAG", "DEP")
# The features of so many words are remembered, in about 6 MB.
_REMEMBERED = 2**15


class Labels:
    """Numbers for a set of strings. Number 0 is the empty string: no label, or an unknown one."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = objects(["", *(name for name in names if name)])
        self.index = {name: i for i, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def hashes(self) -> np.ndarray:
        return np.array([get_string_id(name) for name in self.names], dtype=np.uint64)

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        order = self.hashes.argsort()
        return order, self.hashes[order]

    def numbers(self, values: np.ndarray) -> np.ndarray:
        """The numbers of an array of strings or of their hashes."""
        if values.dtype == object:
            return np.array([self.index.get(name, 0) for name in values.tolist()], dtype=np.int64)
        order, hashes = self._sorted
        found = order.take(hashes.searchsorted(values), mode="clip")
        return np.where(self.hashes[found] == values, found, 0)


class Inventory:
    """Everything that a model knows besides its weights, as collected from its training data.

    labels: the tags and relations, by column, and the roles under "role".
    repeats: role -> the share of its frames in which it occurs more than once.
    vocabulary: the words that have a vector of their own.
    classes: each of those words' `Lexicon.word_class`, which is slow to work out.
    """

    def __init__(self, data: Mapping[str, Any] | None = None) -> None:
        data = data or {}
        self.lang: str = data.get("lang", "")
        self.labels = {k: Labels(data.get("labels", {}).get(k, ())) for k in (*COLUMNS, "role")}
        self.repeats: dict[str, float] = data.get("repeats", {})
        self.vocabulary = Labels(data.get("vocabulary", ()))
        self.classes: bytes = data.get("classes", b"")
        self.lexicon = Lexicon(data.get("lexicon"), self.lang)
        self._descriptions = Descriptions(found) if (found := data.get("descriptions")) else None
        self._words: dict[int, bytes] = {}

    @property
    def descriptions(self) -> Descriptions:
        """The vectors of the frame files' descriptions, for the layers that need them."""
        if self._descriptions is None:
            raise ValueError(
                "This model reads the rolesets' descriptions. Name the file that `spacy srl "
                "prepare-large` writes as `descriptions` under [initialize.components.srl]."
            )
        return self._descriptions

    @cached_property
    def repeat_rates(self) -> np.ndarray:
        """`repeats` by the role's number. No role, number 0, repeats without limit."""
        return np.array([np.inf, *(self.repeats[name] for name in self.labels["role"].names[1:])])

    def knows(self, word: str) -> bool:
        """Tell whether a lower-case word is in the vocabulary, or is a form of a predicate."""
        return word in self.vocabulary.index or self.lexicon.has_word(word)

    def add_role(self, role: str) -> None:
        """Add a last role, which a frame has at most once."""
        self.labels["role"] = Labels([*self.labels["role"].names, role])
        self.repeats = {**self.repeats, role: 0.0}
        vars(self).pop("repeat_rates", None)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the constructor takes."""
        return {
            "lang": self.lang,
            "labels": {name: labels.names[1:].tolist() for name, labels in self.labels.items()},
            "repeats": self.repeats,
            "vocabulary": self.vocabulary.names[1:].tolist(),
            "classes": self.classes,
            "lexicon": self.lexicon.to_dict(),
            "descriptions": self._descriptions and self._descriptions.data,
        }

    def __reduce__(self) -> tuple:
        return Inventory, (self.to_dict(),)

    def word_features(self, keys: np.ndarray, strings: StringStore) -> np.ndarray:
        """(features, words): the vocabulary number, the spelling's hashes, class and bits."""
        if len(self._words) > _REMEMBERED:
            self._words.clear()
        known = self._words.get
        found = [known(key) or self._read(key, strings) for key in keys.tolist()]
        return columns_of(found, len(keys))

    def _read(self, key: int, strings: StringStore) -> bytes:
        text = strings[key]
        (word, hashes), bits = spelling(text), mark_bits(plain(text))
        number = self.vocabulary.index.get(word, 0)
        word_class = self.classes[number] if number else self.lexicon.word_class(word)
        found = self._words[key] = array("q", (number, *hashes, word_class, bits)).tobytes()
        return found
