"""Finds the event nouns that the corpus leaves unannotated, so that they teach nothing."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from spacy.tokens import Doc

from ...formats.annotation import Sentence
from ...formats.frame_files import Roleset
from ...frames.coverage import mark_unknown

# PropBank annotated nouns lemma by lemma. One with at most this share of frames was passed over.
_PASSED_OVER = 0.1


def unannotated_nouns(
    sentences: Iterable[Sentence], rolesets: Iterable[Roleset], things: Collection[str]
) -> set[str]:
    """Return the lemmas that have a roleset as nouns, but hardly ever a frame in the corpus.

    things: those among them that mostly name no event, and so should get no frame.
    """
    nouns = {alias.text.lower() for r in rolesets for alias in r.aliases if alias.pos == "n"}
    seen, framed = Counter[str](), Counter[str]()
    for sentence in sentences:
        predicates = {proposition.predicate for proposition in sentence.propositions}
        for i, (lemma, pos) in enumerate(zip(sentence.lemmas, sentence.pos)):
            if pos == "NOUN":
                seen[lemma.lower()] += 1
                framed[lemma.lower()] += i in predicates
    candidates = nouns.intersection(seen).difference(things)
    return {lemma for lemma in candidates if framed[lemma] <= _PASSED_OVER * seen[lemma]}


def with_unknown_nouns(docs: Iterable[Doc], lemmas: Collection[str]) -> Iterator[Doc]:
    """Yield the Docs with these nouns marked as unknown."""
    for doc in docs:
        mark_unknown(doc, [t.i for t in doc if t.pos_ == "NOUN" and t.lemma_.lower() in lemmas])
        yield doc
