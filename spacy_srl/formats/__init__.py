"""Readers and writers of annotated corpora, with one module for each format.

Labelling a file on its own tokens, and keeping its other columns:

    format = detect_format(path)
    docs = read_docs(path, nlp.vocab, format, need_words=True)
    write_docs(nlp.pipe(docs), out, output_format(out, format))

The Docs come with the file's frames, and with its predicates marked for `predicates="given"`.
Plain CoNLL-U has none, and reads as unannotated "up1-en". `out` may also be a binary stream.
`read_sentences` and `write_sentences` do the same without Docs. Bad input raises a ValueError
with the file, the line and the cause, and nothing is written.
"""

from .corpus import (
    COLUMN_FORMATS,
    detect_format,
    output_format,
    read_docs,
    read_sentences,
    write_docs,
    write_sentences,
)
from .detection import has_corpus_suffix

__all__ = [
    "COLUMN_FORMATS",
    "detect_format",
    "has_corpus_suffix",
    "output_format",
    "read_docs",
    "read_sentences",
    "write_docs",
    "write_sentences",
]
