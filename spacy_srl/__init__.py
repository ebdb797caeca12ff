"""Semantic role labeling for spaCy."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from .frames.records import mark_predicates
from .frames.rolesets import FramesNotDownloaded
from .frames.views import Argument, Frame, Participant

if TYPE_CHECKING:
    from .export.events import match_records, triples
    from .export.pictures import render
    from .export.spans import to_spans
    from .export.tables import argument_records, frame_records
    from .formats.jsonl import read_jsonl, to_json
    from .frames.matcher import FrameMatch, FrameMatcher

__all__ = [
    "Argument",
    "Frame",
    "FrameMatch",
    "FrameMatcher",
    "FramesNotDownloaded",
    "Participant",
    "argument_records",
    "frame_records",
    "mark_predicates",
    "match_records",
    "read_jsonl",
    "render",
    "to_json",
    "to_spans",
    "triples",
]

# Every `spacy.blank` imports this package, so these load on first use.
_LAZY = {
    "FrameMatch": "frames.matcher",
    "FrameMatcher": "frames.matcher",
    "argument_records": "export.tables",
    "frame_records": "export.tables",
    "match_records": "export.events",
    "read_jsonl": "formats.jsonl",
    "render": "export.pictures",
    "to_json": "formats.jsonl",
    "to_spans": "export.spans",
    "triples": "export.events",
}


def __getattr__(name: str) -> Any:
    if name == "allennlp":
        return import_module(".allennlp", __name__)
    if name == "__version__":
        return version(__name__)
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY, "__version__"})
