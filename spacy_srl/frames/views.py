"""Frames, arguments and participants as users read them, and the extensions that give them."""

from bisect import bisect_left
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from ..pretrained.verb_classes import verb_class
from .clauses import negation_and_modal
from .events import Events
from .participants import Mention
from .pieces import MODAL, head_index, is_negated, join_pieces, role_text, split_particles
from .records import Proposition, derived, get_propositions
from .rolesets import Link, describe_role, describe_roleset, role_entry, roleset_entry
from .text import DocText, extent
from .words import Event, Role


@dataclass(frozen=True, slots=True)
class Participant:
    """One of the people or things that an argument names.

    span: Its words, without preposition, possessive mark, relative clause or appositive.
    name: What to count it by, such as "Dana Whitfield", "bridge" or "they".
    entity: The host pipeline's label for its head, or "".
    """

    span: Span
    head: Token
    name: str
    entity: str


@dataclass(frozen=True, slots=True, repr=False)
class Argument:
    """A span that plays a role in a frame. `score` is the probability of role and span."""

    role: str
    span: Span
    head: Token
    score: float
    roleset: str

    @property
    def participants(self) -> tuple[Participant, ...]:
        """The people or things that it names, one for each conjunct. A clause names none."""
        span, events = self.span, span_events(self.span)
        words = events.words
        start, end = words.between(span.start_char, span.end_char)
        if start == end:
            return ()
        head = words.top(*words.between(self.head.idx, self.head.idx + len(self.head)))
        role = Role(self.role, start, end, head if start <= head < end else words.top(start, end))
        return tuple(_participant(span.doc, events, m) for m in events.names.of(span.doc, role))

    @property
    def description(self) -> str | None:
        """What the role means here, such as "giver" or "time". None if that is not recorded.

        A numbered role needs `spacy srl download-frames`, as do the links.
        """
        return describe_role(self.roleset, self.role)

    @property
    def verbnet(self) -> tuple[Link, ...]:
        """The role's counterparts, as pairs of VerbNet class and thematic role."""
        return role_entry(self.roleset, self.role).verbnet

    @property
    def framenet(self) -> tuple[Link, ...]:
        """The role's counterparts, as pairs of FrameNet frame and frame element."""
        return role_entry(self.roleset, self.role).framenet

    def __repr__(self) -> str:
        return f"{self.role}={self.span.text!r}"


@dataclass(frozen=True, slots=True, repr=False)
class Frame:
    """A predicate, its sense and its arguments in text order."""

    predicate: Token
    particles: tuple[Token, ...]
    roleset: str
    kind: str
    score: float
    sentence: Span
    arguments: tuple[Argument, ...]

    def get(self, role: str) -> Argument | None:
        """Return the first argument with this role, or None."""
        return next((a for a in self.arguments if a.role == role), None)

    def joined(self) -> list[tuple[Argument, ...]]:
        """Return each argument together with its `C-` pieces, in text order."""
        return join_pieces(self.arguments)

    def text_of(self, role: str) -> str | None:
        """Return the text of the first argument with this role and its `C-` pieces, on one line."""
        return role_text(self.arguments, role, lambda argument: argument.span.text)

    @property
    def lemma(self) -> str:
        """The predicate's lemma with its particles, such as "give up"."""
        events, frame = self._event()
        return events.lemma(frame)

    @property
    def parent(self) -> "Frame | None":
        """The frame with the smallest argument that holds this predicate."""
        events, frame = self._event()
        link = events.links.get(frame.word)
        return link and event_frame(self.predicate.doc, events, link.parent)

    @property
    def children(self) -> "tuple[Frame, ...]":
        """The frames whose parent this is, in text order."""
        events, frame = self._event()
        children = events.children.get(frame.word, ())
        return tuple(event_frame(self.predicate.doc, events, child) for child in children)

    @property
    def status(self) -> str:
        """One of "asserted", "negated", "possible", "reported" and "denied"."""
        events, frame = self._event()
        return events.status(frame)[0]

    @property
    def source(self) -> Span | None:
        """Who says so, if it is reported or denied and the sentence names them."""
        events, frame = self._event()
        source = events.status(frame)[1]
        return source and events.span(self.predicate.doc, source)

    def _event(self) -> tuple[Events, Event]:
        """Return the Doc's events, and this frame as they hold it."""
        token = self.predicate
        events = _index(token).events(token.doc)
        return events, events.event_in(token.idx, token.idx + len(token), self.roleset)

    @property
    def negated(self) -> bool:
        """Whether it has an ARGM-NEG, such as "not" or "never"."""
        return is_negated(self.arguments) or unlabelled_cues(self.predicate, self.roleset)[0]

    @property
    def modal(self) -> str | None:
        """The text of its ARGM-MOD, such as "might"."""
        return self.text_of(MODAL) or unlabelled_cues(self.predicate, self.roleset)[1]

    @property
    def description(self) -> str | None:
        """What the sense means, such as "transfer". None if the frame files lack it.

        This needs `spacy srl download-frames`, as do the links.
        """
        return describe_roleset(self.roleset)

    @property
    def verbnet(self) -> tuple[str, ...]:
        """The VerbNet classes that the frame files link to the sense."""
        return roleset_entry(self.roleset).verbnet

    @property
    def framenet(self) -> tuple[str, ...]:
        """The FrameNet frames that the frame files link to the sense."""
        return roleset_entry(self.roleset).framenet

    def __repr__(self) -> str:
        parts = [repr(self.predicate.text), *map(repr, self.arguments)]
        return f"{self.roleset}({', '.join(parts)})"


def unlabelled_cues(predicate: Token, roleset: str) -> tuple[bool, str | None]:
    """Return a frame's negation and modal verb if they have no roles, as in AnCora."""
    if not verb_class(roleset):
        return False, None
    events = _index(predicate).events(predicate.doc)
    event = events.event_in(predicate.idx, predicate.idx + len(predicate), roleset)
    return negation_and_modal(events.words, event)


def _view(doc: Doc, proposition: Proposition) -> Frame:
    predicate, roleset, _, sentence, kind, score = proposition
    indices, args = split_particles(doc, proposition)
    particles = tuple([doc[i] for i in indices])
    arguments = [
        Argument(arg.role, Span(doc, *extent(arg)), doc[head_index(doc, arg)], arg.score, roleset)
        for arg in args
    ]
    where = Span(doc, *sentence)
    return Frame(doc[predicate], particles, roleset, kind, score, where, tuple(arguments))


def event_frame(doc: Doc, events: Events, frame: Event) -> Frame:
    """Return the view of a frame that counts in the words of `events`."""
    return _view(doc, events.words.on_tokens(frame))


def _participant(doc: Doc, events: Events, mention: Mention) -> Participant:
    head = doc[events.words.token(mention.head)]
    span = Span(doc, *events.words.tokens(mention.start, mention.end))
    return Participant(span, head, mention.name, head.ent_type_)


class _Index:
    """A Doc's propositions by token, so that a loop over tokens or spans takes linear time."""

    def __init__(self, doc: Doc) -> None:
        self.stamp = _stamp(doc)
        self.text: DocText | None = None
        self._events: Events | None = None
        self.propositions = get_propositions(doc)
        self.predicates = [p.predicate for p in self.propositions]
        self.by_head: dict[int, list[Proposition]] = {}
        for proposition in self.propositions:
            for head in {head_index(doc, arg) for arg in proposition.args}:
                self.by_head.setdefault(head, []).append(proposition)

    def events(self, doc: Doc) -> Events:
        """Return the Doc's events, which are worked out on first use."""
        self._events = self._events or Events(doc)
        return self._events

    def between(self, start: int, end: int) -> list[Proposition]:
        """Return the propositions whose predicate is one of the tokens `start:end`."""
        first, last = bisect_left(self.predicates, start), bisect_left(self.predicates, end)
        return self.propositions[first:last]


def _stamp(doc: Doc) -> tuple:
    return len(doc), id(doc.user_data), doc.user_data.get("offset"), len(doc.spans)


def _index(first: Token) -> _Index:
    doc = first.doc
    index, offsets = derived.get(doc, (None, None))
    # A merge and a split together keep the length, but move the tokens between them.
    if index is None or index.stamp != _stamp(doc) or offsets[first.i] != first.idx:
        index = _Index(doc)
        derived[doc] = index, doc.to_array("IDX").tolist()
    return index


def doc_frames(doc: Doc) -> list[Frame]:
    """Return `doc._.srl_frames`: the Doc's frames in token order."""
    return [_view(doc, proposition) for proposition in get_propositions(doc)]


def span_propositions(span: Span) -> list[Proposition]:
    """Return the propositions whose predicate lies in the Span, with the Doc's token indices."""
    return _index(span[0]).between(span.start, span.end) if len(span) else []


def span_text(span: Span) -> DocText:
    """Return the text of the Span's whole Doc, which is read once for all of its Spans."""
    if not len(span):
        return DocText(span.doc)
    index = _index(span[0])
    index.text = index.text or DocText(span.doc)
    return index.text


def span_events(item: Doc | Span) -> Events:
    """Return the events of a whole Doc. Those of a Span's Doc are kept for its other Spans."""
    if isinstance(item, Doc) or not len(item):
        return Events(item.doc)
    return _index(item[0]).events(item.doc)


def span_frames(span: Span) -> list[Frame]:
    """Return `span._.srl_frames`: the frames whose predicate lies in the Span."""
    return [_view(span.doc, p) for p in span_propositions(span)]


def token_frame(token: Token) -> Frame | None:
    """Return `token._.srl_frame`: the frame whose predicate is the token, or None."""
    found = _index(token).between(token.i, token.i + 1)
    return _view(token.doc, found[0]) if found else None


def token_roles(token: Token) -> list[tuple[Frame, Argument]]:
    """Return `token._.srl_roles`: each argument that the token heads, with its frame."""
    frames = [_view(token.doc, p) for p in _index(token).by_head.get(token.i, [])]
    return [(frame, a) for frame in frames for a in frame.arguments if a.head.i == token.i]


Doc.set_extension("srl_frames", getter=doc_frames, force=True)
Span.set_extension("srl_frames", getter=span_frames, force=True)
Token.set_extension("srl_frame", getter=token_frame, force=True)
Token.set_extension("srl_roles", getter=token_roles, force=True)
