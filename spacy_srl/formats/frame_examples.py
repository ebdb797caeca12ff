"""The frame files' examples as partially labelled training sentences.

They were typed in over twenty years, so only those that are sound in every respect are kept.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from ..frames.records import Arg, Proposition
from .annotation import Sentence
from .frame_files import Roleset, RolesetExample

_PLAIN = {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "-"} | dict(
    zip(["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"], "()[]{}")
)
_RENAMED = {"ARGM-PNC": "ARGM-PRP"}
# Empty categories and coindexed brackets of the Penn Treebank: *PRO*, [*T*-1], [the ... man]-1.
_TRACE = re.compile(r"\*|^\[.|.\]|\]-")
# An example overlaps a text if they share a run of this many words, or the text has all of it.
_RUN, _SHORTEST_RUN = 8, 4


def example_sentences(
    rolesets: Iterable[Roleset], roles: Collection[str], held_out: Iterable[Sequence[str]]
) -> tuple[list[Sentence], Counter[str]]:
    """Return the usable sentences, and how many examples were left out for each reason.

    `roles` are the corpus's role names. `held_out` has the words of each evaluation sentence.
    """
    known = set()
    for words in map(_plain_words, held_out):
        known.add(words)
        for size in range(_SHORTEST_RUN, _RUN + 1):
            known.update(_runs(words, size))
    left_out: Counter[str] = Counter()
    merged: dict[tuple[str, ...], dict[int, Proposition]] = {}
    for roleset in rolesets:
        for example in roleset.examples:
            words = tuple(_PLAIN.get(word, word) for word in example.words)
            plain = _plain_words(words)
            found = _proposition(roleset, example, roles)
            if isinstance(found, str):
                left_out[found] += 1
            elif plain in known or not known.isdisjoint(_runs(plain, _RUN)):
                left_out["overlaps held-out text"] += 1
            elif merged.setdefault(words, {}).setdefault(found.predicate, found) is not found:
                left_out["predicate already labelled"] += 1
    sentences = [
        Sentence(list(words), propositions=[found[i] for i in sorted(found)], covered=())
        for words, found in merged.items()
    ]
    return sentences, left_out


def _plain_words(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", " ".join(_PLAIN.get(w, w) for w in words).lower()))


def _runs(words: tuple[str, ...], size: int) -> list[tuple[str, ...]]:
    return [words[i : i + size] for i in range(len(words) - size + 1)]


def _proposition(
    roleset: Roleset, example: RolesetExample, roles: Collection[str]
) -> Proposition | str:
    """Return the example's proposition, or what is wrong with it."""
    words = example.words
    if not example.relation or not example.arguments:
        return "no predicate or no argument"
    if any(map(_TRACE.search, words)):
        return "trace tokens"
    spelled = [words[i] for i in example.relation if i < len(words)]
    if spelled != example.relation_text.split() or any(
        not (start or 0) < (end or 0) <= len(words) or " ".join(words[start:end]) != text
        for _, start, end, text in example.arguments
    ):
        return "wrong offsets"
    args = [Arg(_RENAMED.get(a.role, a.role), a.start, a.end, None) for a in example.arguments]
    numbered = [a.role[3:] for a in args if a.role[3:].isdigit()]
    defined = {role.number for role in roleset.roles}
    if any(a.role not in roles for a in args) or not defined.issuperset(numbered):
        return "unknown role"
    if len(set(numbered)) < len(numbered):
        return "repeated role"
    predicate = _predicate(roleset, words, sorted(example.relation))
    if predicate is None:
        return "unclear predicate"
    args = sorted(args + _particles(predicate, example.relation), key=lambda a: a.start or 0)
    extents = sorted([(predicate, predicate + 1), *((a.start or 0, a.end or 0) for a in args)])
    if any(end > start for (_, end), (start, _) in pairwise(extents)):
        return "overlapping spans"
    return Proposition(predicate, roleset.id, args, (0, len(words)))


def _predicate(roleset: Roleset, words: Sequence[str], relation: list[int]) -> int | None:
    """Return the word of the relation that bears the roleset: "wore" in "wore on"."""
    if len(relation) == 1:
        return relation[0]
    names = [roleset.id.rpartition(".")[0], *(alias.text for alias in roleset.aliases)]
    particles = {word for name in names for word in re.split("[_ ]", name.lower())[1:]}
    rest = [i for i in relation if words[i].lower() not in particles]
    if len(rest) == 1:
        return rest[0]
    is_compound = len(relation) == 3 and words[relation[1]] == "-"
    return relation[2] if is_compound else None


def _particles(predicate: int, relation: Iterable[int]) -> list[Arg]:
    runs: list[list[int]] = []
    for i in sorted(set(relation) - {predicate}):
        if runs and runs[-1][1] == i:
            runs[-1][1] += 1
        else:
            runs.append([i, i + 1])
    return [Arg("V" if predicate in (s - 1, e) else "C-V", s, e, None) for s, e in runs]
