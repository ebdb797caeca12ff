"""The output formats of the commands: a header, a body for each batch of Docs, and a footer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

from spacy.tokens import Doc, DocBin

from ..formats.jsonl import json_line, to_json
from ..frames.records import get_propositions
from ..frames.text import DocText, set_sentence_starts
from . import pictures, tables
from .allennlp import allennlp_objects
from .terminal import terminal_table

SUFFIXES = {
    "table": ".txt",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "csv-frames": ".csv",
    "allennlp": ".jsonl",
    "spacy": ".spacy",
    **dict.fromkeys(pictures.STYLES, ".html"),
}
_TABLES = {
    "csv": (tables.argument_records, tables.argument_columns),
    "csv-frames": (tables.frame_records, tables.frame_columns),
}


@dataclass(frozen=True)
class Writer:
    """Writes Docs in one of the commands' formats, which are the keys of SUFFIXES."""

    format: str
    descriptions: bool = False
    colour: bool = False

    def body(self, docs: Iterable[Doc]) -> bytes:
        """Return what these Docs add to a file."""
        if self.format == "spacy":
            return DocBin(store_user_data=True, docs=map(_with_sentences, docs)).to_bytes()
        return "".join(map(self._text, docs)).encode()

    def write(self, bodies: Iterable[bytes], stream: IO[bytes]) -> None:
        """Make one file of the bodies. Only a .spacy file is held in memory until the last."""
        if self.format == "spacy":
            merged = DocBin(store_user_data=True)
            for body in bodies:
                merged.merge(DocBin(store_user_data=True).from_bytes(body))
            stream.write(merged.to_bytes())
            return
        header, footer = "", ""
        if self.format in _TABLES:
            header = tables.csv_header(_TABLES[self.format][1](descriptions=self.descriptions))
        elif self.format in pictures.STYLES:
            header, footer = pictures.page_start(), pictures.PAGE_END
        for body in bodies:
            stream.write(header.encode() + body)
            stream.flush()
            header = ""
        stream.write((header + footer).encode())

    def _text(self, doc: Doc) -> str:
        if self.format == "jsonl":
            return json_line(to_json(doc, descriptions=self.descriptions))
        if self.format == "allennlp":
            return "".join(map(json_line, allennlp_objects(doc)))
        if self.format == "table":
            return terminal_table(doc, colour=self.colour, descriptions=self.descriptions)
        if self.format in _TABLES:
            records, columns = _TABLES[self.format]
            rows = records(doc, descriptions=self.descriptions)
            return tables.records_to_csv(rows, columns(descriptions=self.descriptions))
        return pictures.sections(doc, self.format)


def _with_sentences(doc: Doc) -> Doc:
    """Give a Doc that has no sentences those of its frames, since training reads them there."""
    if not doc.has_annotation("SENT_START"):
        sentences = DocText(doc).sentences(get_propositions(doc))
        set_sentence_starts(doc, [start for start, _ in sentences])
    return doc
