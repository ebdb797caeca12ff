"""Tokens and sentences for a JSON record that gives only its text."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language

from ..frames.text import DocText
from .json_spans import Extent, Mention
from .tokenizing import tokenize

_HYPHENATED = re.compile(r"\w+(?:-\w+)+")
_SENTENCE_END = re.compile(r"""([.!?…।])["'”’»)\]]*\s+|[。！？]\s*|\n\s*\n\s*""")


class TextTokens:
    """A text's tokens by spaCy's tokenizer, which can be fitted to what a record's frames name.

    `offset` is the character offset at which the text starts.
    """

    def __init__(self, text: str, language: str, offset: int) -> None:
        self.text, self.offset = text, offset
        doc = tokenize(_blank(language), text)
        self._edges = {edge for token in doc for edge in (token.idx, token.idx + len(token))}
        self._edges.add(len(text))
        self._spaces = {token.idx + len(token) for token in doc if token.whitespace_}

    def words(self) -> list[str]:
        """Return the tokens as they are now."""
        pieces = pairwise(sorted(self._edges))
        return [self.text[start:end] for start, end in pieces if start not in self._spaces]

    def counts_characters(self, mention: Mention) -> bool:
        """Tell whether the mention's "start" and "end" make sense as character offsets."""
        if mention.tokens is None or mention.characters is not None:
            return False
        start, end = (edge - self.offset for edge in mention.tokens)
        words = self.text[start:end].split()
        spelled = mention.text is None or mention.text.split() == words
        return bool(words) and spelled and self._is_whole_words((start, end))

    def join(self, mention: Mention) -> None:
        """Make one token of the mention if it is a hyphenated word, such as "e-mail"."""
        if mention.characters is None and "-" not in (mention.text or ""):
            return
        for start, end in self._places(mention):
            if _HYPHENATED.fullmatch(self.text, start, end):
                self._edges.difference_update(range(start + 1, end))

    def split(self, mention: Mention) -> None:
        """Split the tokens in which the mention ends, as "vitamin B" does in "vitamin B."."""
        if not any(map(self._edges.issuperset, self._places(mention))):
            self._edges.update(*list(self._places(mention)))

    def _places(self, mention: Mention) -> Iterator[Extent]:
        places = _occurrences((mention.text or "").strip(), self.text)
        if mention.characters is not None:
            start, end = mention.characters
            places = iter([(start - self.offset, end - self.offset)])
        return filter(self._is_whole_words, places)

    def _is_whole_words(self, place: Extent) -> bool:
        """Tell whether neither end of `place` lies between two letters or digits of a token."""
        return 0 <= place[0] < place[1] <= len(self.text) and all(
            edge in self._edges or not _is_inside_word(self.text, edge) for edge in place
        )


def sentence_starts(layout: DocText) -> Iterator[int]:
    """Yield the tokens that follow final punctuation or a blank line, unless in lower case."""
    for found in _SENTENCE_END.finditer(layout.whole):
        last = layout.words[bisect_right(layout.starts, found.start()) - 1]
        is_abbreviation = found[1] and any(map(str.isalnum, last))
        following = layout.whole[found.end() : found.end() + 1]
        if found.start() and following and not is_abbreviation and not following.islower():
            yield bisect_left(layout.starts, found.end())


@cache
def _blank(language: str) -> Language:
    return spacy.blank(language)


def _is_inside_word(text: str, at: int) -> bool:
    """Tell whether a letter, combining mark or digit is on each side of the offset `at`."""
    return all(unicodedata.category(character)[0] in "LMN" for character in text[at - 1 : at + 1])


def _occurrences(words: str, text: str) -> Iterator[Extent]:
    at = -1
    while words and (at := text.find(words, at + 1)) >= 0:
        yield at, at + len(words)
