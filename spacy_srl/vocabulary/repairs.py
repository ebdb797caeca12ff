"""Finds where a text, as people type it, differs from the clean text that the model knows.

Each pattern starts with a literal character, so that a clean text is scanned quickly, and has
bounded repeats, so that any text takes linear time.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..pretrained.language import Conventions
from .marks import ITEM, LINE, PARAGRAPH, SPACE

# Stands for a hyphen at which the tokenizer must not split. `plain` reads it as "-".
_FIXED_HYPHEN = "\u2011"
_LONGEST_WORD = 40
_BREAK = r"[\n\r\v\f\x85\u2028\u2029]"

_BLOCK_TAGS = "p div li ul ol h1 h2 h3 h4 h5 h6 tr td th table tbody thead blockquote pre hr dd dt"
_BLOCKS = {*_BLOCK_TAGS.split(), "html", "head", "body", "title", "section", "article"}
_INLINE_TAGS = (
    "a b i u s em strong span font code small big sub sup mark del ins abbr cite q tt img"
)
_TAG = re.compile(
    rf"<(?:(/?)({'|'.join([*_BLOCKS, *_INLINE_TAGS.split(), 'br'])})"
    r"(?:\s[^<>]{0,500}=[^<>]{1,500}|\s?/?)>|!--[^<>]{0,500}-->)",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_LINK = re.compile(r"\[[^\[\]\n]{1,200}(\]\([^()\s]{1,500}(?: \"[^\"\n]{0,100}\")?\))")
_EMPHASIS = re.compile(
    r"([*_`~])(?<![\w*`~\\].)(\1{0,2})(?![\s*_`~])(?:(?!\1)[^\n]){1,300}(?<!\s)(\1\2)(?![^\W_]|\1)"
)
_NOTES = r"\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,20}"
_FOOTNOTE = re.compile(
    rf"\[(?:\^?{_NOTES}|(?<=[.,;:\]]\[)[a-z]|(?:note|nb|n) \d{{1,3}}|edit|[a-z ]{{1,20}} needed)\]"
    r"|<sup>[\[\]\d, –-]{1,30}</sup>(?<![a-z\d]<sup>\d</sup>)"
)
_RAISED = re.compile(
    r"[⁰¹²³⁴-⁹†‡](?:(?<=[.,;:!?)\"”’].)|(?<=[^\W\d_]{4}.))(?:[⁰¹²³⁴-⁹†‡]|,(?=[¹²³⁴-⁹])){0,20}"
)
_BARE_NOTE = re.compile(rf"[.,](?<=[a-z]{{4}}.)({_NOTES})(?=\s+[A-Z][a-z]|\s*\Z)")
_INVISIBLE = re.compile(r"[\u200b\u200e\u200f\u2060\ufeff\xad]")
# Of a long run of one mark, which the tokenizer may make a token each, the model reads five.
_REPEATED = re.compile(r"([!?,;:*#()\[\]<>])(\1{4})\1+")
_APOSTROPHE = re.compile(r"[´`ʼ‘′＇](?<=[^\W\d_].)(?=[^\W\d_]{1,2}\b)")
_CAPITALS = re.compile(r"[A-Z](?<![\w'’].)[A-Za-z]{0,8}(?:['’´`ʼ][A-Z][A-Za-z]?|[A-Z])\b")
_HYPHEN = re.compile(
    rf"[-‐\xad](?<=[^\W\d_].)([ \t]{{0,9}}(?:\r\n|{_BREAK})[ \t]{{0,40}})?"
    rf"(?=([^\W\d_]{{2,{_LONGEST_WORD}}}))"
)
_WORD_END = re.compile(r"[^\W\d_]+\Z")
_NO_SPACE = re.compile(r"[!?](?<=[a-z]{2}.)(?=[A-Z][a-z]{0,20}(?:[\s,'’]|\Z))")
_MARKER = (
    r"[ \t]{0,40}((?:>[ >]{0,9})?(?:[-*+–•◦▪▫‣·●○■□✓✔➢►]|#{1,6}|>|(\d{1,3})[.)]"
    r"|\((?:\d{1,3}|[a-z]|[ivx]{2,5})\)|[a-z]\))(?: \[[ x]\])?)(?=[ \t\xa0]{1,9}\S)"
)
_FIRST_MARKER, _LATER_MARKER = re.compile(_MARKER), re.compile(_BREAK + _MARKER)
_LINE_BREAK = re.compile(rf"{_BREAK}\s*")


class Edit(NamedTuple):
    """The model reads `replacement` in place of the characters `start:end`.

    opens: they are skipped, and belong to the sentence of the next word, not of the one before.
    gap: the least gap that they make.
    """

    start: int
    end: int
    replacement: str = ""
    opens: bool = False
    gap: int = 0


def find_edits(text: str, conventions: Conventions, knows: Callable[[str], bool]) -> list[Edit]:
    """Return the text's edits in order. Of two that overlap, the first or longer one is kept.

    knows: tells whether a lower-case word is in the model's vocabulary or lexicon.
    """
    found = [
        *_hyphens(text, conventions, knows),
        *_contractions(text, conventions),
        *_footnotes(text, conventions),
        *_markup(text),
        *_list_markers(text),
        *(Edit(match.end(2), match.end()) for match in _REPEATED.finditer(text)),
        *(Edit(*match.span()) for match in _INVISIBLE.finditer(text)),
        *(Edit(*match.span(), match[0] + " ") for match in _NO_SPACE.finditer(text)),
    ]
    edits: list[Edit] = []
    for edit in sorted(found, key=lambda edit: (edit.start, -edit.end)):
        if not edits or edit.start >= edits[-1].end:
            edits.append(edit)
    return edits


def line_breaks(text: str) -> Iterator[tuple[int, int]]:
    """Yield the offset after each run of line breaks, and whether it is a LINE or PARAGRAPH."""
    for match in _LINE_BREAK.finditer(text):
        is_blank = len((match[0] + ".").splitlines()) > 2 or "\u2029" in match[0]
        yield match.end(), PARAGRAPH if is_blank else LINE


def _word_before(text: str, end: int) -> str:
    match = _WORD_END.search(text, max(end - _LONGEST_WORD, 0), end)
    return match[0].lower() if match else ""


def _hyphens(text: str, conventions: Conventions, knows: Callable[[str], bool]) -> Iterator[Edit]:
    """Join "co-founded" and "an-", "nounced" across a line; "well-", "known" keeps its hyphen."""
    for match in _HYPHEN.finditer(text):
        before, after = _word_before(text, match.start()), match[2].lower()
        if before in conventions.prefixes:
            if text[match.start() - len(before) - 1 : match.start() - len(before)] == "-":
                continue  # "carry-over-effect"
            if match[2].istitle() and not text[match.start() - len(before)].isupper():
                continue  # "non-English"
            hyphenated, closed = f"{before}-{after}", before + after
            if hyphenated.startswith(conventions.hyphen_matters) and not match[1]:
                yield Edit(*match.span(), _FIXED_HYPHEN)
            elif knows(closed):
                yield Edit(*match.span())
            elif knows(hyphenated):
                yield Edit(*match.span(), _FIXED_HYPHEN)
            elif text[match.end() + len(after) :][:1] != "-":
                yield Edit(*match.span())  # but not "out-of-date"
        elif match[1]:
            is_compound = not knows(before + after) and knows(before) and knows(after)
            yield Edit(*match.span(), "-" if is_compound or match[2].istitle() else "")


def _contractions(text: str, conventions: Conventions) -> Iterator[Edit]:
    """Give contractions the apostrophe and the case with which the tokenizer splits them."""
    for match in _CAPITALS.finditer(text):
        word = re.sub("[’´`ʼ]", "'", match[0].lower())
        # A possessive keeps the capitals of its name.
        if word in conventions.contractions or (
            word.endswith(conventions.contraction_endings) and not word.endswith("'s")
        ):
            yield Edit(*match.span(), word.capitalize() if word.startswith("i'") else word)
    for match in _APOSTROPHE.finditer(text):
        yield Edit(*match.span(), "'")


def _footnotes(text: str, conventions: Conventions) -> Iterator[Edit]:
    for match in _FOOTNOTE.finditer(text):
        start, end = match.span()
        is_apart = text[start - 1 : start].isspace()
        is_cited = is_apart and _word_before(text, start - 1) in conventions.citing_words
        opens_sentence = not start or (is_apart and text[start - 2 : start - 1] in ".!?\n")
        if not is_cited and not (opens_sentence and text[end + 1 : end + 2].islower()):
            yield Edit(start, end, " " * text[end : end + 1].isalpha())
    yield from (Edit(*match.span()) for match in _RAISED.finditer(text))
    yield from (Edit(*match.span(1)) for match in _BARE_NOTE.finditer(text))


def _markup(text: str) -> Iterator[Edit]:
    """Skip HTML's tags and Markdown's marks, and keep the text between them."""
    for match in _TAG.finditer(text):
        name = (match[2] or "").lower()
        gap = ITEM if name == "li" else PARAGRAPH if name in _BLOCKS else LINE * (name == "br")
        yield Edit(*match.span(), " " * (gap > SPACE), not match[1] and name != "br", gap)
    for match in _ENTITY.finditer(text):
        if (character := html.unescape(match[0])) != match[0]:
            yield Edit(*match.span(), character)
    for match in _LINK.finditer(text):
        is_image = text[match.start() - 1 : match.start()] == "!"
        yield Edit(match.start() - is_image, match.start() + 1, opens=True)
        yield Edit(*match.span(1))
    for match in _EMPHASIS.finditer(text):
        if match[1] != "~" or match[2]:
            yield Edit(match.start(), match.end(2), opens=True)
            yield Edit(*match.span(3))


def _list_markers(text: str) -> Iterator[Edit]:
    """Skip the bullet, number or heading mark at the start of a line."""
    last = 0
    for match in filter(None, [_FIRST_MARKER.match(text), *_LATER_MARKER.finditer(text)]):
        if match[2]:
            # In wrapped text, a number that ends a sentence can come first in its line.
            runs_on = text[max(match.start() - 2, 0) : match.start()].strip("\r")[-1:].isalpha()
            if runs_on and int(match[2]) not in (1, last + 1):
                continue
            last = int(match[2])
        is_quoted = not match[1].strip("> ")  # a quoted mail is wrapped like any other
        yield Edit(*match.span(1), opens=True, gap=LINE if is_quoted else ITEM)
