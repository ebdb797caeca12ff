"""Semantic role labeling for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .frames import Argument, Frame
from .records import mark_predicates
from .rolesets import FramesNotDownloaded

if TYPE_CHECKING:
    from .export.jsonl import read_jsonl, to_json
    from .export.spans import to_spans
    from .export.tables import argument_records, frame_records
    from .visualize import render

__all__ = [
    "Argument",
    "Frame",
    "FramesNotDownloaded",
    "argument_records",
    "frame_records",
    "mark_predicates",
    "read_jsonl",
    "render",
    "to_json",
    "to_spans",
]

# Every `spacy.blank` imports this package, so these load on first use.
_LAZY = {
    "argument_records": "export.tables",
    "frame_records": "export.tables",
    "read_jsonl": "export.jsonl",
    "render": "visualize",
    "to_json": "export.jsonl",
    "to_spans": "export.spans",
}


def __getattr__(name: str) -> Any:
    if name == "allennlp":
        return import_module(".allennlp", __name__)
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
