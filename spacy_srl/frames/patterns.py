"""The matcher's patterns: plain dicts, checked and made ready for use."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .records import KINDS
from .rolesets import require_index, roleset_entry
from .status import STATUSES

# What matches unless a pattern says otherwise.
DEFAULT_STATUSES = ("asserted", "possible", "reported")
_SELECTORS = ("rolesets", "lemmas", "verbnet", "framenet", "nouns")
_KEYS = (*_SELECTORS, "kinds", "status", "min_score", "slots")
_SLOT_KEYS = ("role", "required", "entities", "words")


@dataclass(frozen=True)
class Slot:
    """Where a slot's filler comes from, and what it must be. Empty sets allow anything."""

    roles: tuple[str, ...]
    required: bool
    entities: frozenset[str]
    words: frozenset[str]

    @property
    def is_modifier(self) -> bool:
        """Whether it means the same with every predicate, as time does."""
        return all(role.startswith("ARGM") for role in self.roles)


@dataclass(frozen=True)
class Pattern:
    """What a frame must be to match, and its slots. Empty sets allow anything."""

    rolesets: frozenset[str]
    lemmas: frozenset[str]
    verbnet: frozenset[str]
    framenet: frozenset[str]
    nouns: frozenset[str]
    kinds: frozenset[str]
    status: frozenset[str]
    min_score: float
    slots: dict[str, Slot]

    def allows(self, roleset: str) -> bool:
        """Tell whether this roleset can match. A VerbNet class includes its subclasses."""
        if self.nouns or (self.rolesets and roleset not in self.rolesets):
            return False
        if self.framenet and self.framenet.isdisjoint(roleset_entry(roleset).framenet):
            return False
        return not self.verbnet or any(
            f"{name}-".startswith((f"{wanted}-", f"{wanted}."))
            for name in roleset_entry(roleset).verbnet
            for wanted in self.verbnet
        )


def read_pattern(data: Any) -> Pattern:
    """Return the pattern that a dict describes, or raise a ValueError that says what is wrong."""
    _check_keys(data, _KEYS, "A pattern")
    chosen = {key: frozenset(_strings(data, key)) for key in _SELECTORS}
    for key in "lemmas", "nouns":
        chosen[key] = frozenset(map(str.lower, chosen[key]))
    if chosen["nouns"] and sum(map(bool, chosen.values())) > 1:
        raise ValueError("A pattern with 'nouns' reads no frames, so it takes no other selector.")
    if bare := sorted(name for name in chosen["rolesets"] if "." not in name):
        raise ValueError(f"{bare[0]!r} is not a roleset, such as 'buy.01'. Put it under 'lemmas'.")
    if chosen["verbnet"] or chosen["framenet"]:
        require_index()
    score, slots = data.get("min_score", 0), data.get("slots", {})
    if type(score) not in (int, float) or not 0 <= score <= 1:
        raise ValueError(f"'min_score' is {score!r}. Scores lie between 0 and 1.")
    if not isinstance(slots, Mapping) or not all(isinstance(name, str) for name in slots):
        raise ValueError(f"'slots' must map names to roles, as {{'buyer': 'ARG0'}}, not {slots!r}.")
    return Pattern(
        **chosen,
        kinds=frozenset(_strings(data, "kinds", KINDS)),
        status=frozenset(_strings(data, "status", STATUSES) or DEFAULT_STATUSES),
        min_score=score,
        slots={name: _read_slot(name, slot) for name, slot in slots.items()},
    )


def _read_slot(name: str, data: Any) -> Slot:
    data = data if isinstance(data, Mapping) else {"role": data}
    _check_keys(data, _SLOT_KEYS, f"The slot {name!r}")
    roles = _strings(data, "role")
    if not roles or any(role.startswith("arg") and not role.isalpha() for role in roles):
        raise ValueError(f"The slot {name!r} needs a role, such as 'ARG0' or 'ARGM-TMP'.")
    entities, words = _strings(data, "entities"), _strings(data, "words")
    required = data.get("required", bool(entities or words))
    if not isinstance(required, bool):
        raise ValueError(f"'required' of the slot {name!r} is {required!r}, not true or false.")
    return Slot(roles, required, frozenset(entities), frozenset(map(str.lower, words)))


def _check_keys(data: Any, known: Collection[str], what: str) -> None:
    if not isinstance(data, Mapping):
        raise ValueError(f"{what} must be an example or a dict, not {data!r}.")
    for key in data:
        if key not in known:
            raise ValueError(f"{what} has the unknown key {key!r}. Choose from {', '.join(known)}.")


def _strings(data: Mapping, key: str, allowed: Collection[str] = ()) -> tuple[str, ...]:
    """Return a value that is one string or several, or () if the key is absent."""
    if key not in data:
        return ()
    values = [data[key]] if isinstance(data[key], str) else data[key]
    if not isinstance(values, list | tuple | set | frozenset) or not values:
        raise ValueError(f"{key!r} must be a string or a list of some, not {values!r}.")
    for value in values:
        if not isinstance(value, str) or (allowed and value not in allowed):
            choices = f"Choose from {', '.join(allowed)}" if allowed else "Put it in quotes"
            raise ValueError(f"{key!r} cannot hold {value!r}. {choices}.")
    return tuple(values)
