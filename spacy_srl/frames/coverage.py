"""Which kinds of predicate a Doc's annotation is complete for.

Training takes a word without a frame for no predicate only where the annotation would have shown
one. So a Doc that was never annotated teaches nothing, and one labelled without auxiliaries
teaches nothing about auxiliaries.

`doc.user_data["srl_covered"]` lists the kinds. It is None on a Doc that is known to have come
without annotation, and absent from one that says nothing.
"""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from .records import KINDS, has_records, mark_tokens, marked_tokens

_COVERED = "srl_covered"
_UNKNOWN = "srl_unknown"
# Version 0.1.0 stored only this flag, which says that no kind is covered.
_PARTIAL = "srl_partial"


def ordered_kinds(kinds: Iterable[str]) -> tuple[str, ...]:
    """Return the kinds in the order of `KINDS`, or raise a ValueError for one that is unknown."""
    chosen = [kinds] if isinstance(kinds, str) else list(kinds)
    for kind in chosen:
        if kind not in KINDS:
            raise ValueError(f"{kind!r} is not a kind of predicate: {', '.join(KINDS)}.")
    return tuple(kind for kind in KINDS if kind in chosen)


def set_covered_kinds(doc: Doc, kinds: Iterable[str]) -> None:
    """Say that the Doc has a frame for every predicate of these kinds, even if it has no frames."""
    if isinstance(doc, Span):
        raise TypeError("Covered kinds belong to a whole Doc, not a Span. Use span.as_doc().")
    doc.user_data.pop(_PARTIAL, None)
    doc.user_data[_COVERED] = list(ordered_kinds(kinds))


def covered_kinds(doc: Doc | Span) -> tuple[str, ...]:
    """Return the kinds of predicate that the frames of a Doc, or of a Span's Doc, show in full.

    A Doc that does not say covers all kinds if it has frames, and else none.
    """
    stated = stated_kinds(doc.doc)
    if stated is None:
        return KINDS if has_records(doc.doc) else ()
    return stated


def is_partial(doc: Doc | Span) -> bool:
    """Tell whether some word without a frame may still be a predicate."""
    return covered_kinds(doc) != KINDS


def stated_kinds(doc: Doc) -> tuple[str, ...] | None:
    """Return the kinds that were set on the Doc, or None if none were."""
    if doc.user_data.get(_PARTIAL):
        return ()
    kinds = doc.user_data.get(_COVERED)
    return None if kinds is None else tuple(kinds)


def corpus_kinds(doc: Doc) -> tuple[str, ...]:
    """Return the kinds covered by a Doc in a corpus, where one that says nothing is complete."""
    return covered_kinds(doc) if _COVERED in doc.user_data or _PARTIAL in doc.user_data else KINDS


def set_corpus_kinds(doc: Doc, kinds: Iterable[str]) -> None:
    """Set the covered kinds of a Doc that was just read, and has the file's frames.

    An unannotated Doc covers nothing only until a component labels it, like a Doc of plain text.
    """
    set_covered_kinds(doc, kinds)
    if not doc.user_data[_COVERED] and not has_records(doc):
        doc.user_data[_COVERED] = None


def mark_unknown(doc: Doc, indices: Iterable[int]) -> None:
    """Name tokens of which the annotation does not tell whether they are predicates."""
    mark_tokens(doc, _UNKNOWN, indices)


def unknown_tokens(doc: Doc) -> list[int]:
    """Return the tokens named by `mark_unknown`."""
    return marked_tokens(doc, _UNKNOWN)
