"""Finds the sure sentence boundaries in paragraphs, from the statistics of the text itself.

As in Punkt (Kiss and Strunk 2006), an abbreviation is a word that seldom comes without its period,
and a capital starts a sentence if the word is usually in lower case. What stays in doubt is left
unknown. These labels are a model's.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

# What a gap between two words is.
START, INSIDE, DOUBTFUL = 1, -1, 0
# A paragraph's words as spaces divide them, each with the label of the gap before it.
Passage = list[tuple[str, int]]

_ENDING = re.compile(r"(.*?)([.!?…。！？]+)([\"'”’)\]»]*)(?:\[\d+\])*")
_OPENING = "\"'“‘([«¿¡"
_LONGEST_ASIDE, _LONGEST_ATTRIBUTION = 25, 4


def ends_sentence(word: str) -> bool:
    """Tell whether a word ends with final punctuation and any closing marks."""
    return len(word) < 200 and _ENDING.fullmatch(word) is not None


class BoundaryLabeler:
    """Labels the gaps of a paragraph, after counting how words behave in many."""

    def __init__(self, paragraphs: Iterable[Sequence[str]]) -> None:
        self.inner: Counter[str] = Counter()  # where no sentence can start
        self.all: Counter[str] = Counter()
        self.last: Counter[str] = Counter()
        for words in paragraphs:
            self.all.update(word.lstrip(_OPENING).rstrip(",;:") for word in words)
            self.inner.update(b.strip(",;:") for a, b in zip(words, words[1:]) if a[-1].isalpha())
            self.last[words[-1]] += 1

    def _is_abbreviation(self, stem: str, following: str) -> bool:
        if not stem[-1:].isalpha():
            return False
        if len(stem) == 1 or re.fullmatch(r"(?:\w{1,2}\.)+\w{1,2}", stem):
            return True
        dotted, bare = self.all[stem + "."], self.all[stem]
        if following[:1].isdigit() and len(stem) <= 4:
            return dotted > 0.1 * bare and self.last[stem + "."] < 0.1 * dotted
        return len(stem) <= 6 and dotted >= 4 and dotted > 3 * bare

    def _starts_sentences(self, word: str) -> bool:
        word = word.rstrip(",;:")
        return word[:1].isupper() and self.inner[word.lower()] > 8 * self.inner[word] + 8

    def _label(self, words: Sequence[str], i: int) -> int:
        """Label the gap before word `i`, which follows final punctuation."""
        match, word = _ENDING.fullmatch(words[i - 1]), words[i].lstrip(_OPENING)
        assert match is not None
        stem, final, closing = match[1].lstrip(_OPENING), match[2], match[3]
        aside = " ".join(words[max(i - _LONGEST_ASIDE, 0) : i])
        if aside.rfind("(") > aside.rfind(")"):
            return INSIDE if ")" in "".join(words[i : i + _LONGEST_ASIDE]) else DOUBTFUL
        if (
            final == "."
            and stem.replace(".", "").isdigit()
            and (i == 1 or words[i - 2][-1] in ".:")
        ):
            return INSIDE  # a section's number
        if final == "." and not closing and self._is_abbreviation(stem, word):
            if not self._starts_sentences(word):
                return DOUBTFUL if word == "I" else INSIDE
            ends_paragraphs = self.last[stem + "."] > 0.005 * self.all[stem + "."]
            return START if ends_paragraphs else INSIDE
        if ".." in final or "…" in final or not stem:
            return INSIDE if word[:1].islower() or not word[:1].isalnum() else DOUBTFUL
        if word[:1].islower():
            return INSIDE if closing else DOUBTFUL
        if closing and final != "." and not self._starts_sentences(word):
            # As in: "Why?" Nora asked.
            is_short = any(w[-1] in ".," for w in words[i + 1 : i + _LONGEST_ATTRIBUTION])
            return INSIDE if is_short else DOUBTFUL
        return (
            START if word[:1].isupper() or word[:1].isdigit() and words[i][0] != "(" else DOUBTFUL
        )

    def __call__(self, words: Sequence[str]) -> Passage:
        """Return the paragraph's words with their labels. The first starts a sentence."""
        labels = [START]
        for i in range(1, len(words)):
            labels.append(self._label(words, i) if ends_sentence(words[i - 1]) else INSIDE)
        return list(zip(words, labels))
