"""Converting sentences to Docs and back.

What a Doc cannot hold of a sentence that was read from a file goes into its user data.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..frames.coverage import corpus_kinds, set_corpus_kinds
from ..frames.records import (
    Arg,
    Proposition,
    get_propositions,
    mark_predicates,
    marked_predicates,
    set_propositions,
)
from ..frames.text import DocText
from .annotation import Sentence, doc_tree, roots
from .writing import fill_blanks

SENTENCES_PER_DOC = 5
ORIGINALS = "srl_source"
_ATTRIBUTES = {"lemmas": "LEMMA", "pos": "POS", "tags": "TAG", "feats": "MORPH", "deps": "DEP"}


def to_docs(
    sentences: Iterable[Sentence], vocab: Vocab, *, sentences_per_doc: int = SENTENCES_PER_DOC
) -> Iterator[Doc]:
    """Yield Docs of consecutive sentences that are of one document and cover the same kinds."""
    for _, group in groupby(sentences, lambda s: (s.document, s.covered, bool(s.heads))):
        while batch := list(islice(group, sentences_per_doc)):
            yield _to_doc(batch, vocab)


def _to_doc(sentences: Sequence[Sentence], vocab: Vocab) -> Doc:
    def joined(name: str) -> list[str] | None:
        values = [v for s in sentences for v in fill_blanks(getattr(s, name), len(s.words), "")]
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
            # spaCy would start a sentence at each root, so further roots hang on the first.
            root = roots(sentence.heads)[0]
            heads += [at + (root if head == i else head) for i, head in enumerate(sentence.heads)]
        propositions += [moved(p, at.__add__, (at, at + size)) for p in sentence.propositions]
        predicates += [at + i for i in sentence.predicates]
    pos, feats = joined("pos"), joined("feats")
    doc = Doc(
        vocab,
        words=words,
        spaces=spaces,
        lemmas=joined("lemmas"),
        pos=pos and [tag if tag in UNIVERSAL_TAGS else "X" for tag in pos],
        tags=joined("tags"),
        morphs=feats and [_morph(cell) for cell in feats],
        heads=heads or None,
        deps=[dep or "dep" for dep in joined("deps") or [""] * len(words)] if heads else None,
        sent_starts=None if heads else starts,
    )
    set_propositions(doc, propositions)
    mark_predicates(doc, predicates)
    set_corpus_kinds(doc, sentences[0].covered)
    if sentences[0].document:
        doc.user_data["id"] = sentences[0].document
    if sentences[0].format:
        doc.user_data[ORIGINALS] = [_original(sentence) for sentence in sentences]
    return doc


def _morph(cell: str) -> str:
    """Return features as spaCy needs them, as Name=Value. Bare values get the name Feat."""
    parts = [part for part in cell.split("|") if part]
    bare = [part.replace("=", "-") for part in parts if part.count("=") != 1]
    named = [part for part in parts if part.count("=") == 1]
    return "|".join([*named, "Feat=" + ",".join(bare)] if bare else named)


def _original(sentence: Sentence) -> dict[str, Any]:
    return {
        "size": len(sentence.words),
        "roots": roots(sentence.heads),
        "feats": sentence.feats,
        "format": sentence.format,
        "lines": sentence.lines,
    }


def moved(
    proposition: Proposition, move: Callable[[int], int], sentence: tuple[int, int]
) -> Proposition:
    """Return the proposition in `sentence`, with `move` applied to each of its token indices."""

    def new(i: int | None) -> int | None:
        return None if i is None else move(i)

    args = [Arg(r, new(s), new(e), new(h), score) for r, s, e, h, score in proposition.args]
    return proposition._replace(predicate=move(proposition.predicate), args=args, sentence=sentence)


def to_sentences(doc: Doc, where: str = "") -> Iterator[Sentence]:
    """Yield the Doc's sentences, without whitespace tokens. `where` names the Doc in messages."""
    if not len(doc):
        return
    layout, propositions = DocText(doc), get_propositions(doc)
    originals = doc.user_data.get(ORIGINALS, ())
    if sum(original["size"] for original in originals) == len(doc):
        bounds = list(pairwise(accumulate([0, *(original["size"] for original in originals)])))
    else:
        originals, bounds = (), layout.sentences(propositions)
    columns = {name: _strings(doc, attribute) for name, attribute in _ATTRIBUTES.items()}
    spaces = doc.to_array("SPACY").astype(bool).tolist()
    tree, marked, covered = doc_tree(doc), marked_predicates(doc), corpus_kinds(doc)
    # Merging can leave several frames on a token, and a column file has room for one.
    by_token = {proposition.predicate: proposition for proposition in reversed(propositions)}
    for n, (start, end) in enumerate(bounds):
        kept = [i for i in range(start, end) if originals or not layout.words[i].isspace()]
        if not kept:
            continue
        move = _index_among(kept)
        found = [by_token[i] for i in kept if i in by_token]
        sentence = Sentence(
            words=[
                layout.words[i] if originals else " ".join(layout.words[i].split()) for i in kept
            ],
            spaces=[
                spaces[i] or (i + 1 < len(doc) and layout.words[i + 1].isspace()) for i in kept
            ],
            heads=_tree_among(tree, kept) if tree else [],
            propositions=[moved(p, move, (0, len(kept))) for p in found],
            predicates=[
                move(i) for i in marked[bisect_left(marked, start) : bisect_left(marked, end)]
            ],
            covered=covered,
            document=" ".join(str(doc.user_data.get("id", "")).split()),
            where=f"{where}, sentence {n + 1}",
        )
        if any(not start <= i < end for p in found for i in _tokens_of(p)):
            raise ValueError(f"{sentence.where}: an argument lies outside its sentence.")
        for name, values in columns.items():
            column = [values[i] for i in kept]
            setattr(sentence, name, column if any(column) else [])
        if originals:
            _restore(sentence, originals[n])
        yield sentence


def _restore(sentence: Sentence, original: dict[str, Any]) -> None:
    sentence.format = original["format"]
    sentence.lines = {name: list(lines) for name, lines in original["lines"].items()}
    sentence.feats = list(original["feats"]) or sentence.feats
    for i in original["roots"][1:]:
        if sentence.heads and sentence.heads[i] == original["roots"][0]:
            sentence.heads[i] = i


def _tokens_of(proposition: Proposition) -> Iterator[int]:
    for _, start, end, head, _ in proposition.args:
        yield from (i for i in (start, end and end - 1, head) if i is not None)


def _strings(doc: Doc, attribute: str) -> list[str]:
    strings = doc.vocab.strings
    found = [strings[key] for key in doc.to_array(attribute).tolist()]
    return ["" if value == "_" else value for value in found]


def _index_among(kept: list[int]) -> Callable[[int], int]:
    return lambda i: bisect_left(kept, i)


def _tree_among(tree: list[int], kept: list[int]) -> list[int]:
    """Return the tree of the kept tokens. One that hung on whitespace hangs on the token above."""
    index = {i: k for k, i in enumerate(kept)}
    heads = []
    for i in kept:
        head = tree[i]
        while head not in index and tree[head] != head:
            head = tree[head]
        heads.append(index.get(head, index[i]))
    return heads
