"""The output formats of the commands: a header, a body for each batch of Docs, and a footer."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import IO, Any

from spacy.tokens import Doc, DocBin

from ..formats.jsonl import json_line, to_json
from ..frames.matcher import FrameMatcher
from ..frames.records import get_propositions
from ..frames.rolesets import indexed_release
from ..frames.text import DocText, set_sentence_starts
from . import events, pictures, tables
from .allennlp import allennlp_objects
from .excerpts import Record, field_column
from .terminal import terminal_table

_TABLES = ("csv", "csv-frames", "triples", "matches")
_SUFFIXES = {
    "table": ".txt",
    "jsonl": ".jsonl",
    "allennlp": ".jsonl",
    "spacy": ".spacy",
    **dict.fromkeys(_TABLES, ".csv"),
    **dict.fromkeys(pictures.STYLES, ".html"),
}


@dataclass(frozen=True)
class Writer:
    """Writes Docs in one of the commands' formats.

    fields: The input's fields that a table has columns for.
    roles: The only roles that "csv" and "csv-frames" show, if there are any.
    matcher: That of the format "matches".
    json_rows: Write a table as JSONL, not as CSV.
    """

    format: str
    descriptions: bool = False
    colour: bool = False
    _: KW_ONLY
    fields: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    matcher: FrameMatcher = field(default_factory=FrameMatcher)
    json_rows: bool = False

    @property
    def suffix(self) -> str:
        """The suffix of its files."""
        return ".jsonl" if self.json_rows else _SUFFIXES[self.format]

    def identity(self) -> dict[str, Any]:
        """Return, as JSON data, all that its output depends on besides the Docs."""
        return {
            "format": self.format,
            "descriptions": self.descriptions and indexed_release(),
            "roles": self.roles or None,
            "patterns": self.matcher.patterns or None,
        }

    def body(self, docs: Iterable[Doc]) -> bytes:
        """Return what these Docs add to a file."""
        if self.format == "spacy":
            return DocBin(store_user_data=True, docs=map(_with_sentences, docs)).to_bytes()
        if self.format not in _TABLES:
            return "".join(map(self._text, docs)).encode()
        rows, columns = self._rows(docs), self._columns()
        if self.json_rows:
            return "".join(json_line({k: row.get(k) for k in columns}) for row in rows).encode()
        return tables.records_to_csv(rows, columns).encode()

    def write(self, bodies: Iterable[bytes], stream: IO[bytes]) -> None:
        """Make one file of the bodies. Only a .spacy file is held in memory until the last."""
        if self.format == "spacy":
            merged = DocBin(store_user_data=True)
            for body in bodies:
                merged.merge(DocBin(store_user_data=True).from_bytes(body))
            stream.write(merged.to_bytes())
            return
        header, footer = "", ""
        if self.format in _TABLES and not self.json_rows:
            header = tables.csv_header(self._columns())
        elif self.format in pictures.STYLES:
            header, footer = pictures.page_start(), pictures.PAGE_END
        for body in bodies:
            stream.write(header.encode() + body)
            stream.flush()
            header = ""
        stream.write((header + footer).encode())

    def _rows(self, docs: Iterable[Doc]) -> list[Record]:
        if self.format == "triples":
            return events.triples(docs)
        if self.format == "matches":
            return events.match_records(self.matcher, docs)
        records = tables.argument_records if self.format == "csv" else tables.frame_records
        return records(docs, descriptions=self.descriptions, roles=self.roles)

    def _columns(self) -> list[str]:
        if self.format == "triples":
            own = events.TRIPLE_COLUMNS
        elif self.format == "matches":
            own = events.match_columns(self.matcher)
        elif self.format == "csv":
            own = tables.argument_columns(descriptions=self.descriptions)
        else:
            own = tables.frame_columns(descriptions=self.descriptions, roles=self.roles)
        return [*own, *(field_column(name, own) for name in self.fields), "model"]

    def _text(self, doc: Doc) -> str:
        if self.format == "jsonl":
            return json_line(to_json(doc, descriptions=self.descriptions))
        if self.format == "allennlp":
            return "".join(map(json_line, allennlp_objects(doc)))
        if self.format == "table":
            return terminal_table(doc, colour=self.colour, descriptions=self.descriptions)
        return pictures.sections(doc, self.format)


def _with_sentences(doc: Doc) -> Doc:
    """Give a Doc that has no sentences those of its frames, since training reads them there."""
    if not doc.has_annotation("SENT_START"):
        sentences = DocText(doc).sentences(get_propositions(doc))
        set_sentence_starts(doc, [start for start, _ in sentences])
    return doc
