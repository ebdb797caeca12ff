"""The Finnish PropBank (Haverinen et al. 2015): CoNLL-U with the roles inside two of its columns.

A predicate has `PBSENSE=alkaa.1` in MISC. The head of an argument has the predicate's number and
the role in DEPS: `3:PBArg_1` is ARG1, and `3:PBArgM_tmp` is ARGM-TMP.
"""

import re
from collections.abc import Iterable, Iterator

from ..frames.records import Arg, Proposition
from . import conllu
from .annotation import Sentence, head_roles
from .columns import Block
from .comments import read_covered, with_covered
from .head_columns import require_heads
from .writing import Place, is_token, replace_columns, roleset_column

SENSE = "PBSENSE="
_ROLE = ":PBArg"
_ARGUMENT = re.compile(rf"(\d+){_ROLE}(M?)[_:](.+)")
_DEPS, _MISC = 8, 9


def read(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """Yield sentences whose own CoNLL-U lines no longer hold the roles."""
    for tokens, document in conllu.token_blocks(blocks):
        sentence = conllu.read_syntax(tokens, document)
        sentence.propositions = _propositions(tokens)
        sentence.predicates = [proposition.predicate for proposition in sentence.propositions]
        sentence.covered = read_covered(tokens)
        sentence.lines["conllu"] = _with_entries(sentence.lines["conllu"], {}, {})
        yield sentence


def write(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's CoNLL-U lines, with its senses and roles."""
    require_heads(sentence)
    roles: dict[int, list[str]] = {}
    for proposition in sentence.propositions:
        for i, role in dict.fromkeys(head_roles(proposition, sentence.heads)):
            roles.setdefault(i, []).append(f"{proposition.predicate + 1}{_ROLE}{_ending(role)}")
    senses = {i: [SENSE + cell] for i, cell in enumerate(roleset_column(sentence, "")) if cell}
    lines = _with_entries(conllu.write(sentence, place), roles, senses)
    return with_covered(lines, sentence.covered)


def _propositions(tokens: Block) -> list[Proposition]:
    size = len(tokens.rows)
    senses: dict[int, str] = {}
    args: dict[int, list[Arg]] = {}
    for i, row in enumerate(tokens.rows):
        for entry in row[_MISC].split("|"):
            if entry.startswith(SENSE):
                senses[i] = entry.removeprefix(SENSE)
        for entry in row[_DEPS].split("|"):
            if _ROLE in entry:
                found = _ARGUMENT.fullmatch(entry)
                if not found or not 1 <= int(found[1]) <= size:
                    cause = f"{entry!r} is not a role such as 3:PBArg_1 of a token from 1 to {size}"
                    raise tokens.error(i, cause)
                role = _role(found[3], modifier=bool(found[2]))
                args.setdefault(int(found[1]) - 1, []).append(Arg(role, None, None, i))
    return [
        Proposition(i, senses.get(i, ""), args.get(i, []), (0, size))
        for i in sorted({*senses, *args})
    ]


def _role(name: str, *, modifier: bool) -> str:
    if modifier:
        return f"ARGM-{name.upper()}"
    return f"ARG{name.upper()}" if len(name) == 1 else name


def _ending(role: str) -> str:
    """Return what follows PBArg. A role that the corpus does not have, such as C-V, stays whole."""
    if role.startswith("ARGM-"):
        return f"M_{role[5:].lower()}"
    return f"_{role[3:]}" if len(role) == 4 and role.startswith("ARG") else f"_{role}"


def _with_entries(
    lines: list[str], roles: dict[int, list[str]], senses: dict[int, list[str]]
) -> list[str]:
    """Return the lines with these entries of DEPS and MISC, by token, in place of any before."""
    deps, misc = [], []
    for i, row in enumerate(line.split("\t") for line in lines if is_token(line)):
        edges = roles.get(i, []) + _entries_without(row[_DEPS], _ROLE)
        deps.append("|".join(sorted(edges, key=_head_number) if i in roles else edges) or "_")
        misc.append("|".join(senses.get(i, []) + _entries_without(row[_MISC], SENSE)) or "_")
    return replace_columns(lines, _DEPS, [deps, misc])


def _entries_without(cell: str, mark: str) -> list[str]:
    return [entry for entry in cell.split("|") if entry != "_" and mark not in entry]


def _head_number(edge: str) -> list[int]:
    return [int(part) for part in edge.partition(":")[0].split(".") if part.isdecimal()]
