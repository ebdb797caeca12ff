"""The model's tree in a JSON record: a list for each of its words' fields."""

from bisect import bisect_right
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc

from ..frames.records import stored_tree, valid_records
from ..frames.text import DocText
from ..frames.trees import FORMS, POS, RELATIONS, TAG_COLUMNS, Word
from ..pretrained.catalogue import FALLBACK_LANGUAGE
from .json_fields import get_field

_NUMBERS = ("start_char", "end_char", "head")
_TAGS = {"pos": POS, "form": FORMS, "relation": RELATIONS}


def tree_to_json(doc: Doc, layout: DocText) -> dict[str, Any]:
    """Return the record's field "tree", or no field if the Doc stores none."""
    words = stored_tree(valid_records(doc, layout.whole), len(layout.whole))
    if not words:
        return {}
    starts, ends, heads, *tags = zip(*words)
    number, offset = dict(zip(starts, range(len(starts)))), layout.offset
    tree: dict[str, Any] = {
        "lang": doc.vocab.lang or FALLBACK_LANGUAGE,
        "start_char": [offset + at for at in starts],
        "end_char": [offset + at for at in ends],
        "head": [number.get(head, i) for i, head in enumerate(heads)],
    }
    for (field, names), codes in zip(_TAGS.items(), tags):
        tree[field] = [names[code] for code in codes]
    return {"tree": tree}


def tree_language(record: dict[str, Any]) -> str:
    """Return the language of the pipeline that made a record's tree."""
    return get_field(record.get("tree") or {}, "lang", str, FALLBACK_LANGUAGE)


def tree_from_json(record: dict[str, Any], layout: DocText) -> list[Word]:
    """Return the words of the record's tree, or none if the text was edited and no longer fits."""
    if record.get("tree") is None:
        return []
    columns = [get_field(record["tree"], name, list) for name in (*_NUMBERS, *_TAGS)]
    numbers, tags = columns[:3], columns[3:]
    try:
        starts, ends, heads = (list(map(int, column)) for column in numbers)
        is_valid = [starts, ends, heads] == numbers and all(0 <= i < len(heads) for i in heads)
    except (TypeError, ValueError, OverflowError):
        is_valid = False
    if not is_valid or len(set(map(len, columns))) > 1:
        raise ValueError(
            '"tree" must have lists of one length, with whole numbers and heads within them. '
            "Delete it."
        )
    starts, ends = ([at - layout.offset for at in column] for column in (starts, ends))
    text = layout.whole
    if not all(a < b for a, b in pairwise([-1, *starts])) or not all(
        start < end <= len(text) and not text[start].isspace() and not text[end - 1].isspace()
        for start, end in zip(starts, ends)
    ):
        return []
    codes = [[known.get(str(n), 0) for n in ns] for known, ns in zip(TAG_COLUMNS.values(), tags)]
    return list(zip(starts, ends, [starts[head] for head in heads], *codes))


def divided_tokens(tree: list[Word], layout: DocText) -> set[int]:
    """Return the tokens inside which one of the tree's words starts."""
    inner = {word[0] for word in tree}.difference(layout.starts)
    return {bisect_right(layout.starts, at) - 1 for at in inner}
