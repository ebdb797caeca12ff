"""Writes passages with known sentence boundaries in the layouts that people's text comes in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from .boundaries import DOUBTFUL, INSIDE, START, Passage, ends_sentence

_MARKERS = ("- ", "* ", "• ", "{}. ", "{}) ", "({}) ")
_WIDE_FINALS = "。！？"  # no space follows these
_CASES: list[Callable[[str], str]] = [str, str.lower, str.upper]


@dataclass
class _Word:
    gap: str  # the whitespace, and any list marker, before it
    text: str
    label: int


def lay_out(passages: Sequence[Passage], random: Random) -> tuple[str, dict[int, int]]:
    """Return one text of the passages, and the label of each offset at which a word starts."""
    between = random.choices(["\n\n", "\n", " "], [6, 3, 1])[0]
    words: list[_Word] = []
    for passage in passages:
        block = [_Word(" ", text, label) for text, label in passage]
        for change, rate in (_with_heading, 0.12), (_as_list, 0.08), (_as_clauses, 0.1):
            if between != " " and random.random() < rate:
                block = change(block, random)
        if random.random() < 0.05:  # as in a chat or a caption
            block[-1].text = block[-1].text.removesuffix(".") or "."
        block[0].gap = between + block[0].gap.lstrip(" \n")
        words += block
    if words[0].text[:1].isupper():
        _abbreviate(words, random)
    style = random.choices(
        [None, _wrapped, _line_for_each_sentence, _transcribed, _tokenized], [62, 24, 5, 5, 4]
    )[0]
    if style is not None:
        words = style(words, random)
    for word in random.sample(words, min(len(words), random.choices([0, 1, 3], [6, 1, 1])[0])):
        if word.gap == " ":  # a stray break, as between two pages
            word.gap = random.choice(["\n", "\n\n"])
    recase = random.choices(_CASES, [92, 7, 1])[0]
    text, labels = "", {}
    for word in words:
        is_attached = not text or (text[-1] in _WIDE_FINALS and word.gap == " ")
        text += word.gap.lstrip() if is_attached else word.gap
        labels[len(text)] = word.label
        text += recase(word.text)
    return text, labels


def _abbreviate(words: list[_Word], random: Random) -> None:
    """Shorten a few words in mid-sentence, so that abbreviations never seen are still known."""
    for word, following in zip(words, words[1:]):
        goes_on = following.label == INSIDE and (
            following.text.islower() or following.text.isdigit()
        )
        if goes_on and len(word.text) > 5 and word.text.isalpha() and random.random() < 0.01:
            word.text = word.text[: random.randint(2, 5)] + "."


def _with_heading(block: list[_Word], random: Random) -> list[_Word]:
    """Put some of the block's words above it, on a line of their own."""
    plain = [word.text.strip('.,;:!?"“”()') for word in block]
    plain = [text for text in plain if text] or ["1"]
    start = random.randrange(len(plain))
    chosen = plain[start : start + random.randint(1, 7)]
    while len(chosen) > 1 and len(chosen[-1]) < 4:  # a heading ends with a content word
        chosen.pop()
    case = random.choices([str.capitalize, str.title, str.upper], [5, 4, 1])[0]
    heading = [_Word(" ", text, INSIDE) for text in case(" ".join(chosen)).split()]
    heading[0].label, heading[0].gap = START, random.choice(["", "", "", "## "])
    block[0].gap = random.choice(["\n", "\n\n"])
    return heading + block


def _as_list(block: list[_Word], random: Random) -> list[_Word]:
    """Make each sentence an item, often without its period."""
    marker, is_bare, is_lower = (
        random.choice(_MARKERS),
        random.random() < 0.6,
        random.random() < 0.2,
    )
    starts = [i for i, word in enumerate(block) if word.label == START]
    for n, (start, end) in enumerate(zip(starts, [*starts[1:], len(block)]), 1):
        block[start].gap = "\n" + marker.format(n)
        if is_lower:
            block[start].text = block[start].text.lower()
        if is_bare:
            block[end - 1].text = block[end - 1].text.removesuffix(".") or "."
    return block


def _as_clauses(block: list[_Word], random: Random) -> list[_Word]:
    """Set the parts of a sentence out as items after its colon or semicolons, as laws do."""
    gap, count = random.choice(["\n", "\n", "\n\n"]) + random.choice(_MARKERS), 0
    for i, (before, word) in enumerate(zip(block, block[1:])):
        count *= word.label != START
        follows_mark = before.text[-1] in (":;," if count else ":;") and word.text not in (
            "and",
            "or",
        )
        follows_and = count and before.text in ("and", "or") and block[i - 1].text[-1] in ";,"
        if word.label == INSIDE and word.text[0].islower() and (follows_mark or follows_and):
            count += 1
            word.gap = gap.format(count)
    return block


def _wrapped(words: list[_Word], random: Random) -> list[_Word]:
    """Break the lines at a fixed width or at ragged ones, and sometimes space them double."""
    width = random.choice([random.randint(60, 82), random.randint(15, 120)])
    is_ragged, line_break = random.random() < 0.25, random.choices(["\n", "\n\n"], [9, 1])[0]
    used = 0
    for word in words:
        limit = width * random.uniform(0.5, 1) if is_ragged else width
        if "\n" not in word.gap and used + 1 + len(word.text) > limit:
            word.gap = line_break
        used = len(word.text) + (0 if "\n" in word.gap else used + 1)
    return words


def _line_for_each_sentence(words: list[_Word], random: Random) -> list[_Word]:
    is_bare = random.random() < 0.3
    for before, word in zip(words, words[1:]):
        if word.label == START and "\n" not in word.gap:
            word.gap = "\n"
        if word.label == START and is_bare:
            before.text = before.text.removesuffix(".") or "."
    return words


def _transcribed(words: list[_Word], random: Random) -> list[_Word]:
    """Leave out all punctuation and line breaks, as speech recognizers do."""
    recase = random.choices(_CASES, [1, 2, 0])[0]
    bare = [_Word(" ", recase(re.sub(r"[^\w'’]", "", word.text)), word.label) for word in words]
    return [word for word in bare if word.text]


def _tokenized(words: list[_Word], random: Random) -> list[_Word]:
    """Put spaces around punctuation, as corpora do."""
    for word, following in zip(words, [*words[1:], None]):
        if following is None or following.label != DOUBTFUL:
            is_final = ends_sentence(word.text) and (following is None or following.label == START)
            word.text = re.sub(
                r"([,;:\"()?!.])" if is_final else r"([,;:\"()?!])", r" \1 ", word.text
            )
            word.text = " ".join(word.text.split())
    return words
