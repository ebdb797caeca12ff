"""Where a system is right and wrong: the tables of Roth and Lapata (ACL 2016)."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import cast

from ..formats.annotation import Sentence, head_roles
from .comparison import Comparison
from .counts import ArgumentCounts, Counts

# Each bin runs from one of these values up to the next.
LENGTHS = (1, 11, 16, 21, 26, 31)
FREQUENCIES = (0, 1, 10, 100, 1_000, 10_000)

# Each step is a relation, and whether it is followed upward.
TreePath = tuple[tuple[str, bool], ...]


def tree_path(sentence: Sentence, predicate: int, argument: int) -> TreePath:
    """Return the relations between two tokens. Several roots are children of one node."""
    up, down = _ancestry(sentence, predicate), _ancestry(sentence, argument)
    while up and down and up[-1] == down[-1]:
        up.pop()
        down.pop()
    steps = [(i, True) for i in up] + [(i, False) for i in reversed(down)]
    return tuple((sentence.deps[i], upward) for i, upward in steps)


def count_paths(sentences: Iterable[Sentence]) -> Counter[TreePath]:
    """Count how often each path leads from a predicate to an argument."""
    return Counter(
        tree_path(sentence, proposition.predicate, head)
        for sentence in sentences
        for proposition in sentence.propositions
        for head, _ in head_roles(proposition, _tree(sentence))
    )


def by_path_frequency(comparison: Comparison, seen: Counter[TreePath]) -> dict[str, Counts]:
    """Count gold head arguments by their path's count in training. Only recall has a meaning."""
    bins = [Counts() for _ in FREQUENCIES]
    for argument in comparison.gold.arguments:
        sentence, predicate = comparison.locate(argument[0])
        _, head = comparison.locate(cast(int, argument[1]))
        is_found = int(argument in comparison.system.arguments)
        frequency = seen[tree_path(sentence, predicate, head)]
        bins[bisect_right(FREQUENCIES, frequency) - 1] += Counts(is_found, is_found, 1)
    return _named(FREQUENCIES, bins)


def by_sentence_length(comparison: Comparison) -> dict[str, Counts]:
    """Count arguments by the number of tokens in their sentence."""
    bins = [Counts() for _ in LENGTHS]
    for (sentence, _), counts in zip(comparison.sentences, comparison.sentence_counts()):
        bins[bisect_right(LENGTHS, len(sentence.words)) - 1] += counts
    return _named(LENGTHS, bins)


def by_class_and_role(comparison: Comparison) -> dict[str, Counts]:
    """Count arguments in rows "CLASS all" and "CLASS ROLE", the most frequent gold ones first."""
    sides = comparison.gold, comparison.system
    classes = {at: _word_class(*comparison.locate(at)) for side in sides for at in side.rolesets}
    groups: dict[str, tuple[set, set]] = {name: (set(), set()) for name in classes.values()}
    for n, side in enumerate(sides):
        for argument in side.arguments:
            groups[classes[argument[0]]][n].add(argument)
    rows = {}
    for name in sorted(groups, key=lambda name: (-len(groups[name][0]), name)):
        roles = ArgumentCounts(*groups[name]).by_role()
        rows[f"{name} all"] = sum(roles.values(), Counts())
        for role in sorted(roles, key=lambda role: -roles[role].gold):
            rows[f"{name} {role}"] = roles[role]
    return rows


def _word_class(sentence: Sentence, i: int) -> str:
    """Return the universal tag or, in a file without those, the first letter of the tag."""
    if sentence.pos and sentence.pos[i]:
        return sentence.pos[i]
    return (sentence.tags[i][:1] if sentence.tags else "") or "untagged"


def _tree(sentence: Sentence) -> list[int]:
    if not (sentence.heads and sentence.deps):
        raise ValueError(f"{sentence.where}: paths need a labelled tree, and there is none.")
    return sentence.heads


def _ancestry(sentence: Sentence, i: int) -> list[int]:
    tree, found = _tree(sentence), [i]
    while tree[i] != i:
        i = tree[i]
        found.append(i)
    return found


def _named(starts: Sequence[int], bins: list[Counts]) -> dict[str, Counts]:
    names = [f"{a}" if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(starts)]
    return dict(zip([*names, f"{starts[-1]}+"], bins))
