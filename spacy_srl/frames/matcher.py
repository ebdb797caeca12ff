"""Finding frames by example, in the manner of spaCy's matchers."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from .events import Events
from .examples import compile_example
from .patterns import Pattern, Slot, read_pattern
from .views import Frame, event_frame, span_events
from .words import Event, Role

_NO_ENTITIES = (
    "A slot asks for entities, and the Doc has none. Label with a pipeline that finds them, such "
    "as en_core_web_sm, and store its Docs as .spacy, not as JSONL."
)
# A label's patterns that may match a frame.
_Candidates = list[tuple[str, Pattern]]


@dataclass(frozen=True, slots=True)
class FrameMatch:
    """A frame that fits one of a label's patterns, and the Span of each slot that is filled."""

    label: str
    frame: Frame
    slots: dict[str, Span]


class FrameMatcher:
    """Finds the frames that fit patterns, each of which is a marked-up example or a dict.

    nlp: The pipeline that labels the examples. Dicts need none.
    """

    def __init__(self, nlp: Language | None = None) -> None:
        self.nlp = nlp
        self._written: dict[str, list[dict[str, Any]]] = {}
        self._patterns: dict[str, list[Pattern]] = {}
        self._all: _Candidates = []
        self._by_roleset: dict[str, _Candidates] = {}
        self._by_noun: dict[str, _Candidates] | None = None

    def __len__(self) -> int:
        return len(self._written)

    def __contains__(self, label: object) -> bool:
        return label in self._written

    def add(self, label: str, patterns: Iterable[str | Mapping[str, Any]]) -> None:
        """Add patterns to a label. If one of them is wrong, raise a ValueError and add none."""
        if isinstance(patterns, str | Mapping):
            raise ValueError(f"The patterns of {label!r} must be a list, even if there is one.")
        written = [data for pattern in patterns for data in self._compile(pattern)]
        ready = list(map(read_pattern, written))
        self._written.setdefault(label, []).extend(deepcopy(dict(p)) for p in written)
        self._patterns.setdefault(label, []).extend(ready)
        self._by_roleset, self._by_noun = {}, None

    def remove(self, label: str) -> None:
        """Remove a label and its patterns. One that was not added is a ValueError."""
        if label not in self:
            raise ValueError(f"The matcher has no label {label!r}.")
        del self._written[label], self._patterns[label]
        self._by_roleset, self._by_noun = {}, None

    @property
    def patterns(self) -> dict[str, list[dict[str, Any]]]:
        """Each label's patterns as dicts, which `add` takes again."""
        return deepcopy(self._written)

    def __call__(self, doclike: Doc | Span) -> list[FrameMatch]:
        """Return the matches in a Doc or a Span in text order: one for each frame and label."""
        if not isinstance(doclike, Doc | Span):
            raise TypeError(f"Expected a Doc or a Span, not {type(doclike).__name__}.")
        doc, events = doclike.doc, span_events(doclike)
        return [
            FrameMatch(
                label,
                event_frame(doc, events, event),
                {name: events.span(doc, role) for name, role in slots.items()},
            )
            for label, event, slots in self.find(doclike, events)
        ]

    def find(self, item: Doc | Span, events: Events) -> list[tuple[str, Event, dict[str, Role]]]:
        """Return each match's label, frame and slots, as they count in the words of `events`."""
        found: dict[tuple[int, str], tuple[str, Event, dict[str, Role]]] = {}
        for event, candidates in self._candidates(events, *events.words_of(item)):
            for label, pattern in candidates:
                if (slots := _match(item.doc, events, event, pattern)) is not None:
                    _, first, earlier = found.get((event.word, label), (label, event, {}))
                    found[event.word, label] = label, first, slots | earlier
        return sorted(found.values(), key=lambda match: match[1].word)

    def _compile(self, pattern: str | Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
        if not isinstance(pattern, str):
            return [pattern]
        if self.nlp is None:
            raise ValueError("To add examples, give the matcher a pipeline: FrameMatcher(nlp).")
        return compile_example(self.nlp, pattern)

    def _candidates(
        self, events: Events, start: int, end: int
    ) -> Iterator[tuple[Event, _Candidates]]:
        if self._by_noun is None:
            self._all = [(k, p) for k, own in self._patterns.items() for p in _sharing(own)]
            self._by_noun = {}
            for label, pattern in self._all:
                for noun in pattern.nouns:
                    self._by_noun.setdefault(noun, []).append((label, pattern))
        for event in events.between(start, end):
            roleset = event.roleset
            if roleset not in self._by_roleset:
                self._by_roleset[roleset] = [(k, p) for k, p in self._all if p.allows(roleset)]
            if candidates := self._by_roleset[roleset]:
                lemma = events.lemma(event)
                yield event, [c for c in candidates if not c[1].lemmas or lemma in c[1].lemmas]
        if self._by_noun:
            pos = events.words.pos
            for i in range(start, end):
                if pos[i] == "NOUN" and (nouns := self._by_noun.get(events.word_lemma(i))):
                    yield events.noun_event(i), nouns


def _sharing(patterns: list[Pattern]) -> list[Pattern]:
    """Give each pattern the others' slots for modifiers, which it does not require."""
    shared = {
        name: replace(slot, required=False)
        for pattern in patterns
        for name, slot in pattern.slots.items()
        if slot.is_modifier
    }
    return [
        replace(p, slots=p.slots | {k: slot for k, slot in shared.items() if k not in p.slots})
        for p in patterns
    ]


def _match(doc: Doc, events: Events, event: Event, pattern: Pattern) -> dict[str, Role] | None:
    """Return the slots that a frame fills, or None if it does not match."""
    if event.score < pattern.min_score or (pattern.kinds and event.kind not in pattern.kinds):
        return None
    if events.status(event)[0] not in pattern.status:
        return None
    roles, slots = events.roles(event), {}
    for name, slot in pattern.slots.items():
        fillers = (role for wanted in slot.roles for role in roles if role.name == wanted)
        if role := next((role for role in fillers if _fits(doc, events, role, slot)), None):
            slots[name] = role
        elif slot.required:
            return None
    # A noun that fills no slot only mentions an event: "the purchase".
    return None if event.kind == "noun" and pattern.slots and not slots else slots


def _fits(doc: Doc, events: Events, role: Role, slot: Slot) -> bool:
    """Tell whether one of an argument's participants is what the slot asks for."""
    if not slot.entities and not slot.words:
        return True
    words = events.words
    if slot.entities and not doc[words.token(role.head)].ent_iob:
        warnings.warn(_NO_ENTITIES, stacklevel=2)
    for start, end, head, name in events.names.of(doc, role):
        known = [name.lower(), events.word_lemma(head), words.text(start, end).lower()]
        has_word = not slot.words or not slot.words.isdisjoint([*known, *words.lower[start:end]])
        if has_word and (not slot.entities or doc[words.token(head)].ent_type_ in slot.entities):
            return True
    return False
