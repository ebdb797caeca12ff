"""Where a system is right and wrong: the tables of Roth and Lapata (ACL 2016)."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..formats.annotation import Sentence, head_roles
from .answers import Pair, arguments
from .counts import Counts, RoleCounts
from .official import argument_counts

# Each bin runs from one of these values up to the next.
LENGTHS = (1, 11, 16, 21, 26, 31)
FREQUENCIES = (0, 1, 10, 100, 1_000, 10_000)

# Each step is a relation, and whether it is followed upward.
TreePath = tuple[tuple[str, bool], ...]


def tree_path(sentence: Sentence, predicate: int, argument: int) -> TreePath:
    """The unlexicalized path. Several roots count as children of one node above them."""
    up, down = _ancestry(sentence, predicate), _ancestry(sentence, argument)
    while up and down and up[-1] == down[-1]:
        up.pop()
        down.pop()
    steps = [(i, True) for i in up] + [(i, False) for i in reversed(down)]
    return tuple((sentence.deps[i], upward) for i, upward in steps)


def count_paths(sentences: Iterable[Sentence]) -> Counter[TreePath]:
    """How often each path leads from a predicate to an argument."""
    return Counter(
        tree_path(sentence, proposition.predicate, head)
        for sentence in sentences
        for proposition in sentence.propositions
        for head, _ in head_roles(proposition, _tree(sentence))
    )


def by_path_frequency(pairs: Iterable[Pair], seen: Counter[TreePath]) -> dict[str, Counts]:
    """Gold head arguments by their path's count in training. Only recall has a meaning."""
    bins = [Counts() for _ in FREQUENCIES]
    for sentence, gold, system in pairs:
        found = arguments(system)
        for argument in arguments(gold):
            frequency = seen[tree_path(sentence, *argument[:2])]
            bins[bisect_right(FREQUENCIES, frequency) - 1].add({argument}, {argument} & found)
    return _named(FREQUENCIES, bins)


def by_sentence_length(pairs: Iterable[Pair]) -> dict[str, Counts]:
    bins = [Counts() for _ in LENGTHS]
    for pair in pairs:
        bins[bisect_right(LENGTHS, len(pair.sentence.words)) - 1] += argument_counts(pair)
    return _named(LENGTHS, bins)


def by_class_and_role(pairs: Iterable[Pair]) -> dict[str, Counts]:
    """Rows named "CLASS all" and "CLASS ROLE", the most frequent in the gold data first."""
    classes: defaultdict[str, RoleCounts] = defaultdict(RoleCounts)
    for sentence, gold, system in pairs:
        for i in gold.keys() | system.keys():
            right, found = (side[i].arguments if i in side else set() for side in (gold, system))
            classes[_word_class(sentence, i)].add(right, found)
    rows = {}
    for name, counts in sorted(classes.items(), key=lambda item: (-item[1].total.gold, item[0])):
        rows[f"{name} all"] = counts.total
        for role in sorted(counts.by_role, key=lambda role: (-counts.by_role[role].gold, role)):
            rows[f"{name} {role}"] = counts.by_role[role]
    return rows


def _word_class(sentence: Sentence, i: int) -> str:
    """The universal tag or, in a file without those, the first letter of the tag."""
    if sentence.pos and sentence.pos[i]:
        return sentence.pos[i]
    return (sentence.tags[i][:1] if sentence.tags else "") or "untagged"


def _tree(sentence: Sentence) -> list[int]:
    if not (sentence.heads and sentence.deps):
        raise ValueError(f"{sentence.where}: paths need a labelled tree, and there is none.")
    return sentence.heads


def _ancestry(sentence: Sentence, i: int) -> list[int]:
    tree, found = _tree(sentence), []
    while i >= 0:
        found.append(i)
        i = tree[i]
    return found


def _named(starts: Sequence[int], bins: list[Counts]) -> dict[str, Counts]:
    names = [f"{a}" if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(starts)]
    return dict(zip([*names, f"{starts[-1]}+"], bins))
