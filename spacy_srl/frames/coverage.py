"""Which kinds of predicate a Doc's annotation is complete for.

Training takes a word without a frame for no predicate only where the annotation would have shown
one. So a Doc that was never annotated teaches nothing, and one labelled without auxiliaries
teaches nothing about auxiliaries.
"""

from collections.abc import Iterable

from spacy.tokens import Doc

from .records import KINDS, has_records, is_partial

COVERED = "srl_covered"


def set_covered_kinds(doc: Doc, kinds: Iterable[str]) -> None:
    """Say that the Doc has a frame for every predicate of these kinds, even if it has no frames."""
    chosen = set(kinds)
    doc.user_data[COVERED] = [kind for kind in KINDS if kind in chosen]


def covered_kinds(doc: Doc) -> tuple[str, ...]:
    """Return the kinds of predicate that the Doc's frames show in full.

    A Doc that does not say covers all kinds if it has frames and is not partial, and else none.
    """
    if COVERED in doc.user_data:
        return tuple(doc.user_data[COVERED])
    return KINDS if has_records(doc) and not is_partial(doc) else ()
