"""Tokens and sentences for a JSON record that gives only its text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language

from ..frames.layout import Layout
from .json_spans import Extent, Mention
from .tokenizing import tokenize

_SENTENCE_END = re.compile(r"""([.!?…।])["'”’»)\]]*\s+|[。！？]\s*|\n\s*\n\s*""")


def text_tokens(text: str, language: str, mentions: Iterable[Mention], offset: int) -> list[str]:
    """Return the tokens of spaCy's tokenizer, split further where a mention ends inside one.

    So "vitamin B" can be named in "vitamin B.". No word is split between letters or digits.
    `offset` is the character offset at which `text` starts.
    """
    tokens = [(t.idx, t.idx + len(t)) for t in tokenize(_blank(language), text)]
    edges = {edge for token in tokens for edge in token}
    cuts: set[int] = set()
    for characters, words in {(mention.characters, mention.text) for mention in mentions}:
        if characters is not None:
            places = [(characters[0] - offset, characters[1] - offset)]
        elif any(map(edges.issuperset, _occurrences((words or "").strip(), text))):
            continue
        else:
            places = list(_occurrences((words or "").strip(), text))
        cuts.update(edge for place in places if _is_whole_words(text, place) for edge in place)
    inner = sorted(cuts - edges)
    return [
        text[first:last]
        for start, end in tokens
        for first, last in pairwise(
            [start, *inner[bisect_right(inner, start) : bisect_left(inner, end)], end]
        )
    ]


def counts_characters(text: str, mention: Mention, offset: int) -> bool:
    """Tell whether the mention's "start" and "end" make sense as character offsets."""
    if mention.tokens is None or mention.characters is not None:
        return False
    start, end = (edge - offset for edge in mention.tokens)
    spelled = mention.text is None or mention.text.split() == text[start:end].split()
    return spelled and _is_whole_words(text, (start, end)) and bool(text[start:end].strip())


def sentence_starts(layout: Layout) -> Iterator[int]:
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


def _occurrences(words: str, text: str) -> Iterator[Extent]:
    at = -1
    while words and (at := text.find(words, at + 1)) >= 0:
        yield at, at + len(words)


def _is_whole_words(text: str, place: Extent) -> bool:
    inside = 0 <= place[0] < place[1] <= len(text)
    return inside and not any(0 < i < len(text) and text[i - 1 : i + 1].isalnum() for i in place)
