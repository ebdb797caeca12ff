"""A Doc's verbs as the objects that AllenNLP's predictor returns."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc

from ..frames.records import Proposition, get_propositions
from ..frames.text import DocText, extent
from .excerpts import disjoint_spans, passages

KINDS = ("verb", "auxiliary")
# Each verb has a tag for every word, so an object grows with the square of its length.
MAX_WORDS = 5_000
MAX_WHOLE_DOCUMENT = 512

Output = dict[str, Any]


def to_allennlp(doc: Doc) -> Output:
    """The Doc's verbs as one object."""
    return _output(DocText(doc).words, 0, len(doc), _verbs(doc))


def allennlp_objects(doc: Doc) -> Iterator[Output]:
    """One object or, of a Doc that is longer than AllenNLP took, one a sentence with the id."""
    if len(doc) <= MAX_WHOLE_DOCUMENT:
        yield to_allennlp(doc)
        return
    layout, verbs = DocText(doc), _verbs(doc)
    parts = list(passages(verbs))
    places = [verb.predicate for verb in verbs]
    for start, end in layout.sentences(get_propositions(doc)):
        if bisect_left(places, start) == bisect_left(places, end):
            parts.append(((start, end), []))
    for (start, end), frames in sorted(parts, key=lambda part: part[0]):
        yield {**_output(layout.words, start, end, frames), "id": doc.user_data.get("id")}


def _verbs(doc: Doc) -> list[Proposition]:
    return [p for p in get_propositions(doc) if p.kind in KINDS or not p.kind]


def _output(words: list[str], start: int, end: int, frames: list[Proposition]) -> Output:
    kept = [i for i in range(start, end) if not words[i].isspace()]
    position = {i: n for n, i in enumerate(kept)}
    plain = [words[i] for i in kept]
    verbs = []
    for frame in frames:
        tags, shown = ["O"] * len(kept), list(plain)
        for arg in disjoint_spans(frame):
            if inside := [position[i] for i in range(*extent(arg)) if i in position]:
                first, last = inside[0], inside[-1]
                tags[first : last + 1] = [f"B-{arg.role}"] + [f"I-{arg.role}"] * (last - first)
                shown[first] = f"[{arg.role}: {shown[first]}"
                shown[last] += "]"
        verbs.append({"verb": words[frame.predicate], "description": " ".join(shown), "tags": tags})
    return {"verbs": verbs, "words": plain}
