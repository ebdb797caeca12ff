"""What is compared: each sentence's senses and arguments, as the shared tasks define them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..formats.annotation import Sentence, has_heads, has_spans, head_roles
from ..frames.records import Proposition
from ..frames.text import extent

UNITS = ("heads", "spans")


class Answer(NamedTuple):
    """A predicate's sense and its (predicate, place, role) arguments.

    The place is a head, or the (start, end) of each piece of a span.
    """

    sense: str
    arguments: frozenset[tuple]


class Pair(NamedTuple):
    """A gold sentence, with its answers and a system's, by predicate."""

    sentence: Sentence
    gold: dict[int, Answer]
    system: dict[int, Answer]


def arguments(answers: dict[int, Answer]) -> set[tuple]:
    return {argument for answer in answers.values() for argument in answer.arguments}


def natural_unit(gold: Sequence[Sentence]) -> str:
    """Heads if the gold data has them or a tree to find them, and spans otherwise."""
    return "heads" if all(has_heads(s.propositions, s.heads) for s in gold) else "spans"


def pair_up(gold: Sequence[Sentence], system: Sequence[Sentence], unit: str) -> list[Pair]:
    """Unannotated gold sentences are left out. In partial ones, only their predicates count."""
    if unit not in UNITS:
        raise ValueError(f"The unit must be heads or spans, not {unit!r}.")
    if not any(sentence.propositions for sentence in gold):
        raise ValueError("The gold file has no annotated predicate. Is it a blind test file?")
    pairs = []
    for right, found in _aligned(gold, system):
        if not right.unannotated:
            expected = _answers(right, right.heads, unit)
            given = _answers(found, found.heads or right.heads, unit)
            given = {i: a for i, a in given.items() if i in expected or not right.partial}
            pairs.append(Pair(right, expected, given))
    return pairs


def _aligned(
    gold: Sequence[Sentence], system: Sequence[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """One of the files may lack the sentences that are unannotated in the other."""
    if len(gold) != len(system):
        longer, shorter = sorted((gold, system), key=len, reverse=True)
        annotated = [sentence for sentence in longer if not sentence.unannotated]
        if len(annotated) == len(shorter):
            gold, system = (annotated, system) if longer is gold else (gold, annotated)
    for right, found in zip(gold, system):
        if len(right.words) != len(found.words):
            raise ValueError(
                f"{found.where}: the sentence has {len(found.words)} tokens, but {right.where} "
                f"has {len(right.words)}. Both files need the same sentences and tokens."
            )
        yield right, found
    if len(gold) != len(system):
        left = max(gold, system, key=len)[min(len(gold), len(system))]
        raise ValueError(
            f"{left.where}: the other file ends before this sentence. The gold file has "
            f"{len(gold)} sentences and the system's has {len(system)}."
        )


def _answers(sentence: Sentence, tree: Sequence[int], unit: str) -> dict[int, Answer]:
    found = sentence.propositions
    if not (has_heads(found, tree) if unit == "heads" else has_spans(found)):
        other = "spans" if unit == "heads" else "heads"
        raise ValueError(f"{sentence.where}: the arguments have no {unit}. Try --unit {other}.")
    answers = {}
    for proposition in found:
        roles = head_roles(proposition, tree) if unit == "heads" else _merged(proposition)
        at = proposition.predicate
        answers[at] = Answer(_sense(proposition.roleset), frozenset((at, *r) for r in roles))
    return answers


def _sense(roleset: str) -> str:
    """CoNLL-2009 compares the part after the lemma, and numbers by value."""
    parts = roleset.split(".")
    sense = parts[1] if len(parts) == 2 else roleset
    return str(int(sense)) if sense.isdecimal() else sense


def _merged(proposition: Proposition) -> list[tuple[tuple, str]]:
    """CoNLL-2005's arguments: a C- piece continues the last one of its role. V does not count."""
    merged: list[tuple[list[tuple[int, int]], str]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for span, label in sorted({(extent(arg), arg.role) for arg in proposition.args}):
        role = label.removeprefix("C-")
        if role == label or role not in latest:
            latest[role] = []
            merged.append((latest[role], role))
        latest[role].append(span)
    return [(tuple(pieces), role) for pieces, role in merged if role != "V"]
