"""Makes any corpus into one that the small architecture can learn plain text from."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from spacy.language import Language

from ...formats.annotation import Sentence, has_spans
from .typed import in_pieces, with_contractions

# CoNLL's short names of PropBank's roles, such as A0 and R-AM-TMP.
_SHORT_ROLE = re.compile(r"^((?:[CR]-)?A)(?=\d$|M-)")
# The share of the sentences that is held out if there is no dev set, in runs of so many.
_HELD_OUT, _RUN = 10, 5
# No relation of a real tree, so that frames do not store these.
_FLAT = "flat_tree"


def as_plain_text(sentences: Iterable[Sentence], nlp: Language) -> list[Sentence]:
    """Return the sentences in the pipeline's tokens, with PropBank's names of roles and a tree."""
    tokenize = cache(lambda word: [t.text for t in nlp.make_doc(word) if not t.is_space])
    is_spaced = nlp.vocab.writing_system["has_letters"] or nlp.lang == "ko"
    ready = []
    for sentence in sentences:
        if not sentence.has_words:
            continue
        sentence = with_contractions(sentence)
        sentence.spaces = sentence.spaces or [is_spaced] * len(sentence.words)
        sentence = in_pieces(sentence, tokenize)
        if not sentence.heads:
            sentence = _with_flat_tree(sentence)
        frames = [
            p._replace(args=[a._replace(role=_SHORT_ROLE.sub(r"\1RG", a.role)) for a in p.args])
            for p in sentence.propositions
        ]
        ready.append(replace(sentence, propositions=frames, format="", lines={}))
    return ready


def _with_flat_tree(sentence: Sentence) -> Sentence:
    """Hang every word on the first, which makes each a candidate for every predicate."""
    if not has_spans(sentence.propositions):
        raise ValueError(
            f"{sentence.where}: the arguments are only heads, and there is no tree to find their "
            "words by. Give a corpus with spans, or with trees."
        )
    size = len(sentence.words)
    return replace(sentence, heads=[0] * size, deps=[_FLAT] * size)


def hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Divide the sentences into train and dev."""
    if len(sentences) < _HELD_OUT * _RUN:
        raise ValueError(
            f"The corpus has {len(sentences)} sentences, too few to hold some out. Give --dev."
        )
    train, dev = parts = list[Sentence](), list[Sentence]()
    for i, sentence in enumerate(sentences):
        parts[i // _RUN % _HELD_OUT == _HELD_OUT - 1].append(sentence)
    return train, dev
