"""A Doc's verbs as the objects that AllenNLP's predictor returns, with OntoNotes' labels."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from spacy.tokens import Doc, Span

from ..frames.records import PARTICLE_ROLES, Proposition
from ..frames.text import extent
from .excerpts import Excerpt, disjoint_spans, passages, to_excerpt
from .light_verbs import LINK_ROLES, with_light_verb_roles

# Frames of these kinds are not shown, but hold the roles of light verbs.
NOMINAL_KINDS = ("noun", "adjective")
MAX_WHOLE_DOCUMENT = 512
# The longest sentence that the model labels whole. Of a longer one, each verb has its own stretch.
MAX_WHOLE_SENTENCE = 1000

Output = dict[str, Any]


def to_allennlp(item: Doc | Span, *, words: Sequence[str] | None = None) -> Output:
    """Return the verbs of a Doc or a Span as one object, without whitespace tokens.

    words: The words to give tags for, if the tokens were made of them by leaving out blank ones.
    """
    excerpt = to_excerpt(item)
    return _output(excerpt.text.words, excerpt.start, excerpt.end, _verbs(excerpt), words)


def allennlp_objects(doc: Doc) -> Iterator[Output]:
    """Yield one object or, of a Doc that is longer than AllenNLP took, one a sentence."""
    if len(doc) <= MAX_WHOLE_DOCUMENT:
        yield to_allennlp(doc)
        return
    excerpt = to_excerpt(doc)
    verbs = _verbs(excerpt)
    parts = list(passages(verbs, longest=MAX_WHOLE_SENTENCE))
    places = [verb.predicate for verb in verbs]
    for start, end in excerpt.text.sentences(excerpt.propositions):
        if bisect_left(places, start) == bisect_left(places, end):
            parts.append(((start, end), []))
    for (start, end), frames in sorted(parts, key=lambda part: part[0]):
        yield {**_output(excerpt.text.words, start, end, frames), "id": doc.user_data.get("id")}


def describe_tags(words: Sequence[str], tags: Sequence[str]) -> str:
    """Return the words with each tagged span in brackets: "[ARG0: Mary] [V: left] ."."""
    spans: list[tuple[int, int, str]] = []
    for i, tag in enumerate(tags[: len(words)]):
        if tag.startswith("I-") and spans and spans[-1][1] == i - 1:
            spans[-1] = spans[-1][0], i, spans[-1][2]
        elif tag != "O":
            spans.append((i, i, tag[2:] if tag.startswith("B-") else ""))
    return _in_brackets(words, spans)


def _in_brackets(words: Sequence[str], spans: list[tuple[int, int, str]]) -> str:
    """Join the words, with brackets around each (first, last, label)."""
    shown = list(words)
    for first, last, label in spans:
        shown[first] = f"[{label}: {shown[first]}" if label else f"[{shown[first]}"
        shown[last] += "]"
    return " ".join(shown)


@cache
def _ontonotes_label(role: str) -> str | None:
    """Return OntoNotes' label for a role, or None if it leaves those words untagged."""
    if role.removeprefix("C-").removeprefix("R-") in (*PARTICLE_ROLES, *LINK_ROLES):
        return None
    return role.replace("ARGM-DSP", "ARG1").removesuffix("-DSP").replace("ARGM-CXN", "ARGM-EXT")


def _verbs(excerpt: Excerpt) -> list[Proposition]:
    frames = with_light_verb_roles(excerpt.propositions, excerpt.text.words)
    inside = range(excerpt.start, excerpt.end)
    return [p for p in frames if p.kind not in NOMINAL_KINDS and p.predicate in inside]


def _output(
    tokens: list[str],
    start: int,
    end: int,
    frames: list[Proposition],
    words: Sequence[str] | None = None,
) -> Output:
    kept = [i for i in range(start, end) if not tokens[i].isspace()]
    words = [tokens[i] for i in kept] if words is None else list(words)
    position = dict(zip(kept, (n for n, word in enumerate(words) if word.strip())))
    verbs = []
    for frame in frames:
        tags, spans = ["O"] * len(words), []
        args = [arg for arg in frame.args if _ontonotes_label(arg.role)]
        for arg in disjoint_spans(Proposition(frame.predicate, "", args, frame.sentence)):
            if inside := [position[i] for i in range(*extent(arg)) if i in position]:
                first, last, label = inside[0], inside[-1], _ontonotes_label(arg.role) or "V"
                tags[first : last + 1] = [f"B-{label}"] + [f"I-{label}"] * (last - first)
                spans.append((first, last, label))
        description = _in_brackets(words, spans)
        verbs.append({"verb": tokens[frame.predicate], "description": description, "tags": tags})
    return {"verbs": verbs, "words": words}
