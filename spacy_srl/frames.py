"""What users read: frames and arguments, as views of a Doc's records."""

from bisect import bisect_left
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from .records import PARTICLE_ROLES, Arg, Proposition, derived, get_propositions


@dataclass(frozen=True, slots=True, repr=False)
class Argument:
    """A span that plays a role in a frame. `score` is the probability of role and span."""

    role: str
    span: Span
    head: Token
    score: float
    roleset: str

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
        """The first argument with this role."""
        return next((a for a in self.arguments if a.role == role), None)

    def __repr__(self) -> str:
        parts = [repr(self.predicate.text), *map(repr, self.arguments)]
        return f"{self.roleset}({', '.join(parts)})"


def _extent(arg: Arg) -> tuple[int, int]:
    if arg.start is None or arg.end is None:
        assert arg.head is not None
        return arg.head, arg.head + 1
    return arg.start, arg.end


def _view(doc: Doc, proposition: Proposition) -> Frame:
    predicate, roleset, args, sentence, kind, score = proposition
    particles: list[Token] = []
    arguments = []
    for arg in sorted(args, key=_extent):
        span = Span(doc, *_extent(arg))
        if arg.role in PARTICLE_ROLES:
            particles += [token for token in span if token.i != predicate and not token.is_space]
        else:
            head = span.root if arg.head is None else doc[arg.head]
            arguments.append(Argument(arg.role, span, head, arg.score, roleset))
    where = Span(doc, *sentence)
    return Frame(doc[predicate], tuple(particles), roleset, kind, score, where, tuple(arguments))


class _Index:
    """A Doc's propositions by token, so that a loop over tokens or spans takes linear time."""

    def __init__(self, doc: Doc) -> None:
        self.stamp = _stamp(doc)
        self.propositions = get_propositions(doc)
        self.predicates = [p.predicate for p in self.propositions]
        self.by_head: dict[int, list[Proposition]] = {}
        for proposition in self.propositions:
            heads = {
                Span(doc, *_extent(arg)).root.i if arg.head is None else arg.head
                for arg in proposition.args
            }
            for head in heads:
                self.by_head.setdefault(head, []).append(proposition)

    def between(self, start: int, end: int) -> list[Proposition]:
        first, last = bisect_left(self.predicates, start), bisect_left(self.predicates, end)
        return self.propositions[first:last]


def _stamp(doc: Doc) -> tuple[int, int]:
    return len(doc), id(doc.user_data)


def _index(first: Token) -> _Index:
    doc = first.doc
    index, offsets = derived.get(doc, (None, None))
    # A merge and a split together keep the length, but move the tokens between them.
    if index is None or index.stamp != _stamp(doc) or offsets[first.i] != first.idx:
        index = _Index(doc)
        derived[doc] = index, doc.to_array("IDX").tolist()
    return index


def doc_frames(doc: Doc) -> list[Frame]:
    return [_view(doc, proposition) for proposition in get_propositions(doc)]


def span_frames(span: Span) -> list[Frame]:
    if not len(span):
        return []
    return [_view(span.doc, p) for p in _index(span[0]).between(span.start, span.end)]


def token_frame(token: Token) -> Frame | None:
    found = _index(token).between(token.i, token.i + 1)
    return _view(token.doc, found[0]) if found else None


def token_roles(token: Token) -> list[tuple[Frame, Argument]]:
    frames = [_view(token.doc, p) for p in _index(token).by_head.get(token.i, [])]
    return [(frame, a) for frame in frames for a in frame.arguments if a.head.i == token.i]


Doc.set_extension("srl_frames", getter=doc_frames, force=True)
Span.set_extension("srl_frames", getter=span_frames, force=True)
Token.set_extension("srl_frame", getter=token_frame, force=True)
Token.set_extension("srl_roles", getter=token_roles, force=True)
