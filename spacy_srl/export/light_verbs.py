"""Light verbs as OntoNotes labels them.

In "The farmers made a deal", PropBank puts the roles on the noun and gives the verb only ARGM-PRR.
OntoNotes gives them to the verb, with the noun's phrase as ARG1. That phrase is found
from the noun's arguments and from English function words, so it needs no stored tree.
"""

from collections import defaultdict
from collections.abc import Sequence

from ..frames.records import PARTICLE_ROLES, Arg, Proposition
from ..frames.text import extent

LINK_ROLES = ("ARGM-PRR", "ARGM-LVB")
_NUMBERED = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG5")
# Roles that stay with the clause even right before a noun: "Yesterday decisions were made".
_CLAUSE_ROLES = ("ARGM-TMP", "ARGM-DIS", "ARGM-ADV", "ARGM-MOD")
_POSSESSIVES = frozenset("my your his her its our their 's ’s ' ’".split())
_DETERMINERS = _POSSESSIVES | frozenset(
    "a an the this these those some any no every each another what which whose all".split()
)
_OBJECT_PRONOUNS = frozenset("me you him it us them".split())
_PREPOSITIONS = frozenset(
    "about against at between by for from in into of on over regarding to with".split()
)
_MAX_MODIFIERS = 4  # unlabelled words between a determiner and its noun


def with_light_verb_roles(
    propositions: Sequence[Proposition], words: Sequence[str]
) -> list[Proposition]:
    """Return the frames in token order, each light verb with the roles of its nouns.

    Either half of the link is enough: ARGM-PRR on the verb, or ARGM-LVB on a noun whose verb has no
    roles of its own. `words` are the Doc's.
    """
    links = [(p, arg) for p in propositions for arg in p.args if arg.role in LINK_ROLES]
    if not links:
        return list(propositions)
    frames = {p.predicate: p for p in propositions}
    nouns: defaultdict[int, set[int]] = defaultdict(set)
    added = []
    for frame, arg in links:
        other = extent(arg)[1] - 1 if arg.head is None else arg.head
        if arg.role == "ARGM-PRR":
            nouns[frame.predicate].add(other)
            continue
        if other not in frames:
            frames[other] = Proposition(other, "", (), frame.sentence, "verb", arg.score)
            added.append(frames[other])
        if not any(a.role in _NUMBERED for a in frames[other].args):
            nouns[other].add(frame.predicate)
    verbs = [
        _with_roles(p, sorted(nouns[p.predicate]), frames, words) if p.predicate in nouns else p
        for p in [*propositions, *added]
    ]
    return sorted(verbs, key=lambda p: p.predicate)


def _with_roles(
    verb: Proposition, nouns: list[int], frames: dict[int, Proposition], words: Sequence[str]
) -> Proposition:
    at = verb.predicate
    nouns = [i for i in nouns if i > at] or [i for i in nouns if i < at]
    if not nouns:
        return verb
    args: list[Arg] = []
    for frame in verb, *(frames[i] for i in nouns if i in frames):
        for arg in frame.args:
            if arg.role.removeprefix("C-") not in (*LINK_ROLES, *PARTICLE_ROLES):
                args += [] if any(_overlaps(arg, *extent(a)) for a in args) else [arg]
    args.sort(key=extent)
    if nouns[0] > at:
        start = _start_after_verb(verb, nouns[0], args, words)
    else:
        start = _start_before_verb(verb.sentence[0], nouns[0], args, words)
    end = _phrase_end(at, nouns[-1], args, words)
    outside = [a for a in args if not _overlaps(a, start, end) and not _overlaps(a, at, at + 1)]
    phrase = Arg("ARG1", start, end, nouns[0], verb.score)
    return verb._replace(args=[phrase, *_renumbered(at, outside, words)], kind="verb")


def _overlaps(arg: Arg, start: int, end: int) -> bool:
    first, last = extent(arg)
    return first < end and start < last


def _start_after_verb(verb: Proposition, noun: int, args: list[Arg], words: Sequence[str]) -> int:
    """Return where the phrase starts: after the verb, an indirect object and any adverbs."""
    start = verb.predicate + 1
    for arg in args:
        first, last = extent(arg)
        if first < start or last > noun or words[last - 1].lower() in _POSSESSIVES - {"her"}:
            continue
        is_before_phrase = words[last].lower() in _DETERMINERS and arg.role != "ARGM-EXT"
        is_recipient = verb.roleset.startswith("give.") and arg.role in _NUMBERED
        if first == start and arg.role != "ARGM-ADJ" and (is_before_phrase or is_recipient):
            start = last
    return start + (start < noun and words[start].lower() in _OBJECT_PRONOUNS)


def _start_before_verb(limit: int, noun: int, args: list[Arg], words: Sequence[str]) -> int:
    """Return where the phrase starts: at its determiner, or else at the noun's first modifier."""
    ending = {extent(arg)[1]: arg for arg in args}
    start = noun
    while start in ending and ending[start].role not in _CLAUSE_ROLES:
        start = extent(ending[start])[0]
        if words[start].lower() in _DETERMINERS:
            return start
    for i in reversed(range(max(limit, start - _MAX_MODIFIERS - 1), start)):
        word = words[i].lower()
        if word in _DETERMINERS:
            return i - (word[0] in "'’" and i > limit)
        if word in _PREPOSITIONS or not (word == "-" or word[0].isalnum() or word.isspace()):
            break
    return start


def _phrase_end(verb: int, noun: int, args: list[Arg], words: Sequence[str]) -> int:
    """Return where the phrase ends: after the noun and the complements that adjoin it."""
    end = noun + 1
    for arg in args:
        first, last = extent(arg)
        if first < end or not all(word.isspace() for word in words[end:first]):
            continue
        if noun > verb:
            belongs = arg.role in (*_NUMBERED, "ARGM-ADJ")
        else:  # what follows may be the verb's subject: "every move Google makes"
            belongs = last <= verb and words[first].lower() in _PREPOSITIONS
        if belongs:
            end = last
    return end


def _renumbered(verb: int, args: list[Arg], words: Sequence[str]) -> list[Arg]:
    """Give the subject ARG0 whatever it is to the noun, and leave ARG1 free for the phrase."""
    numbered = [arg for arg in args if arg.role in _NUMBERED]
    subjects = [
        arg.role
        for arg in numbered
        if extent(arg)[0] < verb and words[extent(arg)[0]].lower() not in _PREPOSITIONS
    ]
    new = {"ARG0" if "ARG0" in subjects else subjects[-1]: "ARG0"} if subjects else {}
    kept = {arg.role for arg in numbered} - new.keys()
    free = (role for role in _NUMBERED[2:] if role not in kept)
    for role in sorted(kept & {"ARG1", *new.values()}):
        new[role] = next(free, _NUMBERED[-1])
    new = {prefix + old: prefix + role for old, role in new.items() for prefix in ("", "C-", "R-")}
    return [arg._replace(role=new.get(arg.role, arg.role)) for arg in args]
