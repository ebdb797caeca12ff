"""Compiling a marked-up example, such as "[buyer: The bank] bought [target: the mill].\""""

import re
from typing import Any

from spacy.language import Language

from ..pretrained.verb_classes import verb_class
from .clauses import roleset_classes
from .events import Events
from .patterns import DEFAULT_STATUSES
from .views import doc_frames
from .words import Event

_MARK = re.compile(r"\[\s*([^\[\]:]*[^\[\]:\s])\s*:\s*([^\[\]]*[^\[\]\s])\s*\]")


def compile_example(nlp: Language, example: str) -> list[dict[str, Any]]:
    """Label an example, and return the pattern of the frame whose arguments are its marks.

    The model gives some nouns no frame, or not every time. So if the marks are a noun's phrases,
    there is a pattern that reads them off the tree, with or without the other.
    """
    text, marks = _read_marks(example)
    doc = nlp(text)
    events = Events(doc)
    words = events.words
    places = {name: words.between(*characters) for name, characters in marks.items()}
    nouns = [events.noun_event(i) for i, pos in enumerate(words.pos) if pos == "NOUN"]
    fits = [(e, slots) for e in (*words.events, *nouns) if (slots := _fit(events, e, places))]
    if fits:
        best = min((event for event, _ in fits), key=lambda event: _rank(events, event))
        return [_pattern(events, event, slots) for event, slots in fits if event.word == best.word]
    found = "".join(f"\n  {frame!r}" for frame in doc_frames(doc)) or " no frame"
    raise ValueError(
        f"The marks of {example!r} are not the arguments of one frame. Mark whole arguments of a "
        f"plain sentence, or write a dict. The model found:{found}"
    )


def _read_marks(example: str) -> tuple[str, dict[str, tuple[int, int]]]:
    """Return the text without marks, and each slot's characters in it."""
    text, marks, done = "", {}, 0
    for mark in _MARK.finditer(example):
        if mark[1] in marks:
            raise ValueError(f"{example!r} marks {mark[1]!r} twice.")
        text += example[done : mark.start()] + mark[2]
        marks[mark[1]], done = (len(text) - len(mark[2]), len(text)), mark.end()
    text += example[done:]
    if not marks or "[" in text or "]" in text:
        raise ValueError(f"Mark each slot of {example!r} as in '[buyer: The bank] bought it.'")
    return text, marks


def _rank(events: Events, event: Event) -> tuple[bool, bool, int]:
    """Rank what the marks fit: "filed a lawsuit" means the noun, and "agreed to go" the going."""
    supports = "supporting" in roleset_classes(event.roleset, events.words.lang)
    depth, above = 0, event
    while link := events.links.get(above.word):
        depth, above = depth + 1, link.parent
    return supports, event.record is None, -depth


def _pattern(events: Events, event: Event, slots: dict[str, str]) -> dict[str, Any]:
    pattern: dict[str, Any] = {"rolesets": [event.roleset], "slots": slots}
    if event.record is None:
        pattern = {"nouns": [events.lemma(event)], "slots": slots}
    elif verb_class(event.roleset):  # the passive has another class
        pattern = {"lemmas": [events.lemma(event)], "slots": slots}
    if events.status(event)[0] not in DEFAULT_STATUSES:
        pattern["status"] = ["negated", "denied"]
    return pattern


def _fit(events: Events, event: Event, places: dict[str, tuple[int, int]]) -> dict[str, str] | None:
    """Return each slot's role, if each mark holds the head of an argument of its own."""
    slots = {}
    for name, (start, end) in places.items():
        for role in events.roles(event):
            if start <= role.head < end and role.start <= start + 1 and end <= role.end + 1:
                slots[name] = role.name
    return slots if len(set(slots.values())) == len(places) else None
