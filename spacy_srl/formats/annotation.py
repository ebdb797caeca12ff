"""Annotated sentences as plain data, and the heads that a span stands for.

An `Arg` that has a head is on that head alone: predictions are like this, and so are corpora of
heads. An `Arg` that has only a span, as in a corpus of spans, is on every token of the span that
is a root or whose head lies outside it.

A tree is a list with the index of each token's head. A root is its own head, as in spaCy.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spacy.attrs import HEAD
from spacy.tokens import Doc

from ..frames.records import KINDS, Arg, Proposition

# Stands for every word of a file that has none.
NO_WORD = "_"


@dataclass(slots=True)
class Sentence:
    """An annotated sentence, with what the formats have in common.

    A column that a file lacks is an empty list. Indices count from the start of the sentence.
    """

    words: list[str]
    spaces: list[bool] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    pos: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    feats: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    propositions: list[Proposition] = field(default_factory=list)
    # The given predicates. A blind test file has these and no propositions.
    predicates: list[int] = field(default_factory=list)
    # The kinds of predicate that `propositions` shows in full, in the order of KINDS.
    covered: tuple[str, ...] = KINDS
    document: str = ""
    # The file and line, for messages.
    where: str = ""
    # The format that it was read from.
    format: str = ""
    # Its lines as read, by format, so that a writer can restore what has no field here.
    lines: dict[str, list[str]] = field(default_factory=dict)

    @property
    def partial(self) -> bool:
        """Whether some word without a proposition may still be a predicate."""
        return self.covered != KINDS

    @property
    def unannotated(self) -> bool:
        """Whether it has no proposition, and does not say that there are none."""
        return not self.covered and not self.propositions

    @property
    def has_words(self) -> bool:
        """Whether its file gave the words."""
        return any(word != NO_WORD for word in self.words)


def doc_tree(doc: Doc) -> list[int]:
    """Return the Doc's tree, or an empty list if it has no parse."""
    if not doc.has_annotation("DEP"):
        return []
    steps = doc.to_array(HEAD).astype("int64").tolist()
    return [i + step for i, step in enumerate(steps)]


def roots(tree: Sequence[int]) -> list[int]:
    """Return the tokens that are their own head."""
    return [i for i, head in enumerate(tree) if head == i]


def span_heads(tree: Sequence[int], start: int, end: int) -> list[int]:
    """Return the tokens of `start:end` that are roots, or whose head lies outside it."""
    return [i for i in range(start, end) if tree[i] == i or not start <= tree[i] < end]


def arg_heads(arg: Arg, tree: Sequence[int]) -> list[int]:
    """Return the tokens that bear the argument's role. A span has none without a tree."""
    if arg.head is not None:
        return [arg.head]
    assert arg.start is not None and arg.end is not None
    return span_heads(tree, arg.start, arg.end) if tree else []


def head_roles(proposition: Proposition, tree: Sequence[int]) -> list[tuple[int, str]]:
    """Return the (token, role) pairs that CoNLL-2009 counts: with C-V, without V."""
    return [(i, a.role) for a in proposition.args if a.role != "V" for i in arg_heads(a, tree)]


def has_heads(propositions: Iterable[Proposition], tree: Sequence[int]) -> bool:
    """Tell whether every argument has a head, or a tree to find it."""
    return bool(tree) or all(a.head is not None for p in propositions for a in p.args)


def has_spans(propositions: Iterable[Proposition]) -> bool:
    """Tell whether every argument has a span."""
    return all(a.start is not None for p in propositions for a in p.args)
