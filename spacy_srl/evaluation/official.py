"""The answers as the shared tasks' own scorers see them: srl-eval.pl (2005) and eval09.pl."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..formats.annotation import Sentence
from ..formats.brackets import opened_brackets
from ..formats.conll09 import FILLPRED
from ..formats.writing import is_token
from ..frames.records import Proposition
from ..frames.text import extent
from .answers import Answer, Answers
from .comparison import Comparison


def as_official(comparison: Comparison) -> Comparison:
    """Return the comparison that the official scorer of its unit would make.

    A file in another format than the scorer's counts as it would after conversion.
    """
    gold, system = (
        _with_verbs(comparison) if comparison.unit == "heads" else _as_in_2005(comparison)
    )
    return replace(comparison, gold=gold, system=system, official=True)


def _with_verbs(comparison: Comparison) -> Iterator[Answers]:
    """Yield both sides with each V in a CoNLL-2009 file as one more argument."""
    for side, answers in enumerate((comparison.gold, comparison.system)):
        verbs = {
            (offset + predicate, offset + i, "V")
            for offset, pair in zip(comparison.offsets, comparison.sentences)
            if pair[side].format == "conll09"
            for predicate, i in _verb_cells(pair[side])
            if offset + predicate in answers.rolesets
        }
        yield replace(answers, arguments=answers.arguments | verbs) if verbs else answers


def _verb_cells(sentence: Sentence) -> Iterator[tuple[int, int]]:
    rows = list(filter(is_token, sentence.lines["conll09"]))
    for column, (at, _, args, *_) in enumerate(sentence.propositions, FILLPRED + 2):
        yield from ((at, extent(arg)[0]) for arg in args if arg.role == "V")
        if "V" in rows[at].split("\t")[column].split("|"):  # the reader drops this one
            yield at, at


def _as_in_2005(comparison: Comparison) -> Iterator[Answers]:
    """Yield both sides without the system's extra predicates, and with nested brackets reread."""
    skipped = comparison.system.rolesets.keys() - comparison.gold.rolesets.keys()
    for offset, (right, found) in zip(comparison.offsets, comparison.sentences):
        if right.format == found.format == "props" and right.lemmas != found.lemmas:
            pairs = enumerate(zip(right.lemmas, found.lemmas), offset)
            skipped.update(at for at, (expected, given) in pairs if expected != given)
    for side, answers in enumerate((comparison.gold, comparison.system)):
        left_out = skipped if side else set()
        rolesets = {at: name for at, name in answers.rolesets.items() if at not in left_out}
        nested = {
            offset + p.predicate: _nested_answers(p, offset, is_gold=not side)
            for offset, pair in zip(comparison.offsets, comparison.sentences)
            for p in pair[side].propositions
            if _has_overlap(p) and offset + p.predicate in rolesets
        }
        changed = left_out | nested.keys()
        kept = {answer for answer in answers.arguments if answer[0] not in changed}
        yield Answers(answers.unit, rolesets, kept.union(*nested.values()))


def _has_overlap(proposition: Proposition) -> bool:
    done = 0
    for start, end in sorted(map(extent, proposition.args)):
        if start < done or start <= proposition.predicate < end:
            return True
        done = end
    return False


@dataclass
class _Bracket:
    """A bracket, with the brackets that srl-eval.pl takes for its pieces."""

    start: int
    end: int
    role: str
    pieces: list["_Bracket"] = field(default_factory=list)


def _nested_answers(proposition: Proposition, offset: int, *, is_gold: bool) -> set[Answer]:
    """Return the arguments that srl-eval.pl finds in a column whose brackets nest.

    It keeps only the innermost of brackets on the same tokens, and takes the brackets directly
    inside an argument for that argument's pieces. Of gold arguments that have the same ends after
    joining, it keeps the last.
    """
    by_span: dict[tuple[int, int], _Bracket] = {}
    around: list[_Bracket] = []
    for start, end, role in opened_brackets(proposition):
        bracket = by_span[start, end] = _Bracket(offset + start, offset + end, role)
        while around and around[-1].end < bracket.end:
            around.pop()
        if around:
            around[-1].pieces.append(bracket)
        around.append(bracket)
    arguments, latest = [], dict[str, _Bracket]()
    for bracket in by_span.values():
        role = bracket.role.removeprefix("C-")
        if role != bracket.role and (first := latest.get(role)):
            first.pieces = [*(first.pieces or [_Bracket(first.start, first.end, role)]), bracket]
            first.end = bracket.end
        else:
            bracket.role, latest[role] = role, bracket
            arguments.append(bracket)
    if is_gold:
        arguments = list({(a.start, a.end): a for a in arguments}.values())
    answers: set[Answer] = set()
    at = offset + proposition.predicate
    for argument in arguments:
        pieces = [(piece.start, piece.end) for piece in argument.pieces]
        place = (argument.start, argument.end, *sorted(set(pieces) if is_gold else pieces))
        while (at, place, argument.role) in answers:
            place += ((),)  # a second copy counts, and matches nothing
        if argument.role != "V":
            answers.add((at, place, argument.role))
    return answers
