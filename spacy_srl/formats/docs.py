"""Sentences to Docs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotation import Sentence
from ..records import Arg, Proposition, mark_partial, mark_predicates, set_propositions
from .columns import filled

SENTENCES_PER_DOC = 5


def to_docs(
    sentences: Iterable[Sentence], vocab: Vocab, size: int = SENTENCES_PER_DOC
) -> Iterator[Doc]:
    """Docs of at most `size` consecutive sentences of one document."""
    for _, group in groupby(sentences, lambda s: (s.document, s.partial, bool(s.heads))):
        while batch := list(islice(group, size)):
            yield to_doc(batch, vocab)


def to_doc(sentences: Sequence[Sentence], vocab: Vocab) -> Doc:
    """Join sentences that either all have a tree or all have none."""

    def joined(name: str) -> list[str] | None:
        values = [v for s in sentences for v in filled(getattr(s, name), len(s.words), "")]
        return values if any(values) else None

    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    heads: list[int] = []
    propositions: list[Proposition] = []
    predicates: list[int] = []
    for sentence in sentences:
        at, size = len(words), len(sentence.words)
        words += sentence.words
        spaces += sentence.spaces or [True] * size
        starts += [True] + [False] * (size - 1)
        if sentence.heads:
            root = sentence.heads.index(-1)
            heads += [at + (root if head < 0 else head) for head in sentence.heads]
        propositions += [_shifted(p, at) for p in sentence.propositions]
        predicates += [at + i for i in sentence.predicates]
    pos = joined("pos")
    doc = Doc(
        vocab,
        words=words,
        spaces=spaces,
        lemmas=joined("lemmas"),
        pos=pos and [tag if tag in UNIVERSAL_TAGS else "X" for tag in pos],
        tags=joined("tags"),
        morphs=joined("feats"),
        heads=heads or None,
        deps=[dep or "dep" for dep in joined("deps") or [""] * len(words)] if heads else None,
        sent_starts=None if heads else starts,
    )
    set_propositions(doc, propositions)
    mark_predicates(doc, predicates)
    if sentences[0].partial:
        mark_partial(doc)
    if sentences[0].document:
        doc.user_data["id"] = sentences[0].document
    return doc


def _shifted(proposition: Proposition, by: int) -> Proposition:
    def move(i: int | None) -> int | None:
        return None if i is None else i + by

    first, last = proposition.sentence
    return proposition._replace(
        predicate=proposition.predicate + by,
        args=[Arg(r, move(s), move(e), move(h), score) for r, s, e, h, score in proposition.args],
        sentence=(first + by, last + by),
    )
