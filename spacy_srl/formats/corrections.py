"""Making a Doc of a JSON object that a person may have edited.

A span is named by token offsets, character offsets or its text. Any one is enough. Where several
disagree there is no telling which is the correction, so that is an error.
"""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..frames.coverage import ordered_kinds, set_corpus_kinds
from ..frames.layout import Layout
from ..frames.records import KINDS, Arg, Proposition, set_propositions
from ..frames.views import extent

_REQUIRED: Any = object()
_TYPES = {str: "a string", int: "a whole number", float: "a number", list: "a list"}


def from_json(record: dict[str, Any], vocab: Vocab) -> Doc:
    """The inverse of `to_json`: a Doc with tokens, sentence starts and frames."""
    tokens = _field(record, "tokens", list)
    if not all(isinstance(token, str) and token for token in tokens):
        raise ValueError('"tokens" must be a list of strings, none of them empty.')
    sentences = [_range(pair, len(tokens)) for pair in _field(record, "sentences", list, [])]
    cuts = sorted({0, len(tokens), *(edge for sentence in sentences for edge in sentence)})
    starts = set(cuts)
    doc = Doc(
        vocab,
        words=tokens,
        spaces=_spaces(tokens, _field(record, "text", str, None)),
        sent_starts=[i in starts for i in range(len(tokens))],
    )
    if offset := _field(record, "offset", int, 0):
        doc.user_data["offset"] = offset
    reader = _FrameReader(Layout(doc), cuts)
    propositions: dict[int, Proposition] = {}
    for number, frame in enumerate(_field(record, "frames", list), 1):
        try:
            proposition = reader.frame(frame)
            if propositions.setdefault(proposition.predicate, proposition) is not proposition:
                raise ValueError(f"token {proposition.predicate} already has a frame.")
        except ValueError as error:
            name = (
                f" ({frame['roleset']})" if isinstance(frame, dict) and "roleset" in frame else ""
            )
            raise ValueError(f"frame {number}{name}: {error}") from None
    set_propositions(doc, propositions.values())
    set_corpus_kinds(doc, _covered(record))
    if record.get("id") is not None:
        doc.user_data["id"] = record["id"]
    return doc


def _covered(record: dict[str, Any]) -> tuple[str, ...]:
    """Return the kinds that the record shows in full. `"partial": false` says all of them."""
    listed = _field(record, "covered", list, None)
    partial = _field(record, "partial", bool, listed is not None)
    return ordered_kinds(listed or ()) if partial else KINDS


def _field(record: Any, name: str, kind: type, default: Any = _REQUIRED) -> Any:
    if not isinstance(record, dict):
        raise ValueError(f"expected an object, not {json.dumps(record)[:40]}.")
    value = record.get(name)
    if value is None:
        if default is _REQUIRED:
            raise ValueError(f'"{name}" is missing.')
        return default
    if kind in (int, float) and type(value) in (int, float) and value == value // 1:
        return kind(value)
    if type(value) is not kind:
        expected = _TYPES.get(kind, "true or false")
        raise ValueError(f'"{name}" must be {expected}, not {json.dumps(value)[:40]}.')
    return value


def _range(pair: Any, size: int) -> tuple[int, int]:
    match pair:
        case [int() | float() as start, int() | float() as end]:
            if start % 1 == end % 1 == 0 and 0 <= start < end <= size:
                return int(start), int(end)
    raise ValueError(f"{json.dumps(pair)[:40]} is not a start and an end within the {size} tokens.")


def _spaces(tokens: list[str], text: str | None) -> list[bool]:
    if text is None:
        return [True] * len(tokens)
    spaces, at = [], 0
    for i, token in enumerate(tokens):
        if not text.startswith(token, at):
            raise ValueError(f'token {i} is {token!r}, but "text" goes on {text[at : at + 20]!r}.')
        at += len(token)
        following = tokens[i + 1] if i + 1 < len(tokens) else ""
        # A token of spaces can stand where the word's own space would be.
        own = not following.startswith(" ") or text.startswith(" " + following, at)
        spaces.append(own and text.startswith(" ", at))
        at += spaces[-1]
    if text[at:].strip():
        raise ValueError(f'"tokens" ends before {text[at : at + 20]!r} in "text".')
    return spaces


def _squeezed(text: str) -> str:
    return "".join(text.split())


class _FrameReader:
    def __init__(self, layout: Layout, cuts: list[int]) -> None:
        self.layout, self.cuts = layout, cuts
        self.places = defaultdict(list)
        for i, word in enumerate(layout.words):
            self.places[_squeezed(word)].append(i)

    def frame(self, frame: Any) -> Proposition:
        roleset = _field(frame, "roleset", str).strip()
        kind = _field(frame, "kind", str, "").strip().lower()
        if kind and kind not in KINDS:
            raise ValueError(f'"kind" must be one of {", ".join(KINDS)}, not {kind!r}.')
        predicate = self.predicate(frame)
        after = bisect_right(self.cuts, predicate)
        sentence = self.cuts[after - 1], self.cuts[after]
        args = [self.argument(a, sentence) for a in _field(frame, "arguments", list)]
        for particle in _field(frame, "particles", list, []):
            start, end = self.span(particle, sentence, "a particle")
            between = self.layout.words[min(end, predicate + 1) : max(start, predicate)]
            args.append(Arg("C-V" if "".join(between).strip() else "V", start, end, start))
        args.sort(key=extent)
        own = predicate, predicate + 1
        spans = sorted(
            [(own, "the predicate"), *((extent(a), a.role) for a in args if extent(a) != own)]
        )
        for ((_, end), one), ((start, _), other) in pairwise(spans):
            if start < end:
                raise ValueError(f"{one} and {other} overlap at {self.layout.words[start]!r}.")
        score = _field(frame, "score", float, 1.0)
        return Proposition(predicate, roleset, args, sentence, kind, score)

    def predicate(self, frame: dict[str, Any]) -> int:
        named, size = frame.get("predicate"), len(self.layout.words)
        if named is None:
            raise ValueError('"predicate" is missing.')
        if isinstance(named, dict) and named.keys() <= {"text"}:
            named = _field(named, "text", str)
        if isinstance(named, str):
            first, last = _range(frame.get("sentence", [0, size]), size)
            places = self.places.get(_squeezed(named), [])
            places = places[bisect_left(places, first) : bisect_left(places, last)]
            return self.only([(i, i + 1) for i in places], named)[0]
        start, end = self.span(named, (0, size), "the predicate")
        if end - start > 1:
            raise ValueError('the predicate must be one token. Put the others in "particles".')
        return start

    def argument(self, argument: Any, sentence: tuple[int, int]) -> Arg:
        role = _field(argument, "role", str).strip()
        if len(role.split()) != 1:
            raise ValueError(f"{role!r} is not a role.")
        start, end = self.span(argument, sentence, role)
        head = _field(argument, "head", int, None)
        if head is None or not start <= head < end:
            head = start if end - start == 1 else None
        return Arg(role, start, end, head, _field(argument, "score", float, 1.0))

    def span(self, span: Any, sentence: tuple[int, int], name: str) -> tuple[int, int]:
        try:
            start, end = self.locate({"text": span} if isinstance(span, str) else span, sentence)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if start < sentence[0] or end > sentence[1]:
            raise ValueError(f'{name} leaves the sentence of its predicate. See "sentences".')
        return start, end

    def locate(self, span: Any, sentence: tuple[int, int]) -> tuple[int, int]:
        text = _field(span, "text", str, None)
        found = {}
        if span.get("start") is not None or span.get("end") is not None:
            pair = [_field(span, "start", int), _field(span, "end", int)]
            found["start and end"] = self.trimmed(*_range(pair, len(self.layout.words)))
        if span.get("start_char") is not None or span.get("end_char") is not None:
            pair = [_field(span, "start_char", int), _field(span, "end_char", int)]
            found["start_char and end_char"] = self.at_characters(*pair)
        if not found:
            if text is None:
                raise ValueError('it needs "text", or "start" and "end".')
            return self.only(self.search(_squeezed(text), *sentence), text)
        places = set(found.values())
        place = places.pop()
        if places or (text is not None and _squeezed(text) != _squeezed(self.layout.text(*place))):
            said = [f"{keys} give {self.layout.text(*at)!r}" for keys, at in found.items()]
            said += [] if text is None else [f"text is {text!r}"]
            raise ValueError(f"{', '.join(said)}. Keep the right one and delete the others.")
        return place

    def trimmed(self, start: int, end: int) -> tuple[int, int]:
        words = [i for i in range(start, end) if not self.layout.words[i].isspace()]
        if not words:
            raise ValueError("it holds no word.")
        return words[0], words[-1] + 1

    def at_characters(self, start_char: int, end_char: int) -> tuple[int, int]:
        layout = self.layout
        first, last = start_char - layout.offset, end_char - layout.offset
        start, end = bisect_right(layout.ends, first), bisect_left(layout.starts, last)
        inside = 0 <= first < last <= len(layout.whole) and start < end
        if not inside or layout.starts[start] < first or layout.ends[end - 1] > last:
            raise ValueError(f"characters {start_char} to {end_char} are not whole tokens.")
        return self.trimmed(start, end)

    def search(self, wanted: str, first: int, last: int) -> list[tuple[int, int]]:
        words, found = [_squeezed(word) for word in self.layout.words[first:last]], []
        for start in (i for i, word in enumerate(words) if word):
            end, at = start, 0
            while end < len(words) and at < len(wanted) and wanted.startswith(words[end], at):
                end, at = end + 1, at + len(words[end])
            if wanted and at == len(wanted):
                found.append((first + start, first + end))
        return found

    def only(self, found: list[tuple[int, int]], text: str) -> tuple[int, int]:
        if not found:
            raise ValueError(f"no tokens of the sentence spell {text!r}.")
        if len(found) > 1:
            options = " or ".join(f'"start": {start}, "end": {end}' for start, end in found[:4])
            raise ValueError(f"{text!r} occurs {len(found)} times. Add {options}.")
        return found[0]
