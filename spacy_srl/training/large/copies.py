"""Copies of gold English sentences in styles that the corpus seldom has.

Each function takes a sentence with a Universal Dependencies tree and Penn tags, and returns it
rewritten with its annotation, or None if the style does not fit it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from ...formats.annotation import Sentence
from ...frames.records import Proposition

_COLUMNS = ("words", "lemmas", "pos", "tags", "deps")
_LONGEST_HEADLINE = 28


def styled_copies(sentences: Iterable[Sentence], seed: int = 0) -> Iterator[Sentence]:
    """Yield each sentence in every style that fits it."""
    random = Random(seed)
    for sentence in sentences:
        for style in as_headline, without_passive_auxiliary, with_fronted_clause:
            if sentence.propositions and (copy := style(sentence, random)) is not None:
                yield copy


def as_headline(sentence: Sentence, random: Random) -> Sentence | None:
    """Turn "The airline cut its fares." into "Airline cuts its fares"."""
    root = _root(sentence)
    subjects = _children(sentence, root, "nsubj", "nsubj:pass")
    if len(sentence.words) > _LONGEST_HEADLINE or not subjects or sentence.words[-1] == "?":
        return None
    if sentence.pos[subjects[0]] not in ("NOUN", "PROPN"):
        return None
    helpers = _children(sentence, root, "aux", "aux:pass", "cop")
    omitted = _articles(sentence) | _final_stop(sentence)
    sentence = replace(sentence, words=list(sentence.words), tags=list(sentence.tags))
    if helpers and all(sentence.lemmas[i] == "be" for i in helpers):
        omitted.update(helpers)
    elif sentence.tags[root] == "VBD" and sentence.lemmas[root] != "be":
        is_plural = sentence.tags[subjects[0]].endswith("S")
        is_plural |= bool(_children(sentence, subjects[0], "conj"))
        for i in root, *_children(sentence, root, "conj"):
            if sentence.tags[i] == "VBD" and sentence.lemmas[i] != "be":
                lemma = sentence.lemmas[i]
                sentence.words[i] = lemma if is_plural else _third_person(lemma)
                sentence.tags[i] = "VBP" if is_plural else "VBZ"
    if random.random() < 0.3:
        sentence.words = [_capitalized(w) if len(w) > 3 else w for w in sentence.words]
    return _without(sentence, omitted)


def without_passive_auxiliary(sentence: Sentence, random: Random) -> Sentence | None:
    """Turn "The drug was discontinued." into "Drug discontinued."."""
    root = _root(sentence)
    subjects = _children(sentence, root, "nsubj:pass")
    if not subjects or sentence.pos[subjects[0]] == "PRON":
        return None
    verbs = [root, *_children(sentence, root, "conj")]
    passives = [verb for verb in verbs if _children(sentence, verb, "aux:pass")]
    helpers = {i for verb in passives for i in _children(sentence, verb, "aux", "aux:pass")}
    if not helpers or any(sentence.lemmas[i] not in ("be", "have") for i in helpers):
        return None
    return _without(sentence, helpers | (_articles(sentence) if random.random() < 0.6 else set()))


def with_fronted_clause(sentence: Sentence, random: Random) -> Sentence | None:
    """Turn "She left after reading it." into "After reading it, she left."."""
    root, size = _root(sentence), len(sentence.words)
    clauses = [i for i in _children(sentence, root, "advcl") if i > root]
    if not clauses or not _children(sentence, root, "nsubj", "nsubj:pass"):
        return None
    clause = clauses[-1]
    has_subject = _children(sentence, clause, "nsubj", "nsubj:pass", "csubj", "expl")
    if has_subject or sentence.tags[clause] not in ("VBG", "VB", "VBN"):
        return None
    moved = _subtree(sentence, clause)
    roles = [a for p in sentence.propositions if p.predicate == root for a in p.args]
    if not any(
        a.role.startswith("ARGM") and (a.start or 0) <= clause < (a.end or 0) for a in roles
    ):
        return None
    rest = [i for i in range(size) if i not in moved]
    dropped = {i for i in (moved[0] - 1, moved[0], moved[-1]) if sentence.words[i] == ","}
    comma = zip(_COLUMNS, (",", ",", "PUNCT", ",", "punct"))
    columns: dict[str, Any] = {name: [*getattr(sentence, name), value] for name, value in comma}
    grown = replace(sentence, heads=[*sentence.heads, root], **columns)
    if grown.pos[0] != "PROPN" and grown.words[0] != "I":
        grown.words[0] = grown.words[0].lower()
    return _rearranged(grown, [i for i in (*moved, size, *rest) if i not in dropped])


def _root(sentence: Sentence) -> int:
    return next(i for i, head in enumerate(sentence.heads) if head == i)


def _children(sentence: Sentence, head: int, *relations: str) -> list[int]:
    pairs = enumerate(zip(sentence.heads, sentence.deps))
    return [i for i, (above, relation) in pairs if above == head != i and relation in relations]


def _subtree(sentence: Sentence, head: int) -> list[int]:
    below = [i for i, above in enumerate(sentence.heads) if above == head != i]
    return sorted([head, *(i for child in below for i in _subtree(sentence, child))])


def _articles(sentence: Sentence) -> set[int]:
    pairs = enumerate(zip(sentence.words, sentence.deps))
    return {i for i, (word, dep) in pairs if dep == "det" and word.lower() in ("a", "an", "the")}


def _final_stop(sentence: Sentence) -> set[int]:
    return {len(sentence.words) - 1} if sentence.words[-1] == "." else set()


def _third_person(lemma: str) -> str:
    if lemma == "have":
        return "has"
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        return lemma[:-1] + "ies"
    return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


def _capitalized(word: str) -> str:
    return word[:1].upper() + word[1:]


def _without(sentence: Sentence, omitted: set[int]) -> Sentence | None:
    return _rearranged(sentence, [i for i in range(len(sentence.words)) if i not in omitted])


def _rearranged(sentence: Sentence, order: Sequence[int]) -> Sentence | None:
    """The sentence with these words in this order, or None if that tears a span or the tree."""
    place = {old: new for new, old in enumerate(order)}
    if any(sentence.heads[i] not in place for i in order):
        return None
    propositions = []
    for frame in sentence.propositions:
        if frame.predicate not in place:
            continue
        args = []
        for arg in frame.args:
            kept = [place[i] for i in range(arg.start or 0, arg.end or 0) if i in place]
            if kept and max(kept) - min(kept) >= len(kept):
                return None
            if kept:
                args.append(arg._replace(start=min(kept), end=max(kept) + 1, head=None))
        args.sort(key=lambda arg: arg.start or 0)
        moved = Proposition(place[frame.predicate], frame.roleset, args, (0, len(order)))
        propositions.append(moved)
    columns: dict[str, Any] = {
        name: [getattr(sentence, name)[i] for i in order] for name in _COLUMNS
    }
    columns["words"][0] = _capitalized(columns["words"][0])
    return Sentence(
        **columns,
        heads=[place[sentence.heads[i]] for i in order],
        propositions=sorted(propositions, key=lambda frame: frame.predicate),
    )
