"""Events as rows: triples of participants, and a matcher's matches."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span

from ..frames.events import Events
from ..frames.matcher import FrameMatcher
from ..frames.views import span_events
from ..frames.words import Event, Role
from .excerpts import MAX_PASSAGE, Docs, Record, add_fields, numbered_items

_EVENT = ["status", "source", "sentence"]
_PLACE = ["predicate_start_char", "predicate_end_char", "sentence_start_char"]
_OFFSETS = ["agent_start_char", "agent_end_char", "patient_start_char", "patient_end_char"]
TRIPLE_COLUMNS = [
    *("doc_id", "agent", "lemma", "roleset", "patient", "other", "time", "place"),
    *_EVENT,
    *("kind", "score"),
    *_PLACE,
    *_OFFSETS,
]
_MATCH_START, _MATCH_END = ["doc_id", "label"], [*_EVENT, "predicate", "roleset", "score", *_PLACE]
_NOBODY = [(None, None, None)]


def triples(docs: Docs) -> list[Record]:
    """Return a record for each frame and pair of agent and patient, in a Doc, a Span or many.

    Those are the names of the participants of ARG0 and ARG1. One of them may be None.
    """
    records = []
    for doc_id, item, fields in numbered_items(docs):
        own = list(_triples(doc_id, item))
        add_fields(own, item.doc, fields, TRIPLE_COLUMNS)
        records += own
    return records


def _triples(doc_id: object, item: Doc | Span) -> Iterator[Record]:
    doc, events = item.doc, span_events(item)
    words, names = events.words, events.names
    starts, ends, offset = words.starts, words.ends, words.layout.offset

    def participants(role: Role | None) -> list:
        found = names.of(doc, role) if role else ()
        return [(m.name, offset + starts[m.start], offset + ends[m.end - 1]) for m in found]

    for event in events.between(*events.words_of(item)):
        if not event.roles and event.kind != "noun" or event.kind == "auxiliary":
            continue
        roles = {role[0]: role for role in reversed(events.roles(event))}
        agents, patients = participants(roles.get("ARG0")), participants(roles.get("ARG1"))
        if not (agents or patients) or ("ARGM-PRR" in roles and events.is_light(event)):
            continue
        other, time, place = roles.get("ARG2"), roles.get("ARGM-TMP"), roles.get("ARGM-LOC")
        status, source = events.status(event)
        sentence, sentence_start = _sentence(events, event)
        record = {
            "doc_id": doc_id,
            "agent": None,
            "lemma": events.lemma(event),
            "roleset": event.roleset,
            "patient": None,
            "other": other and " | ".join([m.name for m in names.of(doc, other)]) or None,
            "time": time and words.text(time.start, time.end),
            "place": place and words.text(place.start, place.end),
            "status": status,
            "source": source and words.text(*names.core(doc, source)),
            "sentence": sentence,
            "kind": event.kind,
            "score": event.score,
            "predicate_start_char": offset + starts[event.word],
            "predicate_end_char": offset + ends[event.word],
            "sentence_start_char": sentence_start,
        }
        for agent, agent_start, agent_end in agents or _NOBODY:
            for patient, patient_start, patient_end in patients or _NOBODY:
                yield {
                    **record,
                    "agent": agent,
                    "patient": patient,
                    "agent_start_char": agent_start,
                    "agent_end_char": agent_end,
                    "patient_start_char": patient_start,
                    "patient_end_char": patient_end,
                }


def match_columns(matcher: FrameMatcher) -> list[str]:
    """Return the keys of `match_records`. A slot with the name of another is a ValueError."""
    patterns = [pattern for own in matcher.patterns.values() for pattern in own]
    slots = list(dict.fromkeys(name for pattern in patterns for name in pattern.get("slots", ())))
    for name in slots:
        if name in (*_MATCH_START, *_MATCH_END, "model"):
            raise ValueError(f"The table has a column {name!r} of its own. Rename that slot.")
    return [*_MATCH_START, *slots, *_MATCH_END]


def match_records(matcher: FrameMatcher, docs: Docs) -> list[Record]:
    """Return a record for each match in a Doc, a Span or many, with a key for each slot."""
    columns, records = match_columns(matcher), []
    for doc_id, item, fields in numbered_items(docs):
        doc, events = item.doc, span_events(item)
        words, own = events.words, []
        for label, event, slots in matcher.find(item, events):
            status, source = events.status(event)
            sentence, sentence_start = _sentence(events, event)
            values = (
                status,
                source and words.text(*events.names.core(doc, source)),
                sentence,
                words.texts[event.word],
                event.roleset,
                event.score if event.record else None,
                words.layout.offset + words.starts[event.word],
                words.layout.offset + words.ends[event.word],
                sentence_start,
            )
            cells = {k: words.text(*events.names.core(doc, role)) for k, role in slots.items()}
            cells |= {"doc_id": doc_id, "label": label, **dict(zip(_MATCH_END, values))}
            own.append(dict.fromkeys(columns) | cells)
        add_fields(own, doc, fields, columns)
        records += own
    return records


def _sentence(events: Events, event: Event) -> tuple[str, int]:
    """Return a frame's sentence, or its own stretch of a very long one, and where that starts."""
    words = events.words
    start, end = event.sentence
    if end - start > MAX_PASSAGE or start >= end:
        own: Sequence[Role] = [Role("V", event.word, event.word + 1, event.word), *event.roles]
        start, end = min(role.start for role in own), max(role.end for role in own)
    first = words.starts[start]
    return words.layout.whole[first : words.ends[end - 1]], words.layout.offset + first
