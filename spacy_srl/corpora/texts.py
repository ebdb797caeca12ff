"""Streaming the documents of text, JSONL and CSV files, with their ids."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple

from spacy.vocab import Vocab

from ..formats.docbin import read_docbin
from ..formats.input_file import UNDECODED, InputFile
from .csv_reader import read_csv_rows
from .rows import BadRow, Row, read_jsonl_rows
from .splitting import PIECE_LENGTH, split_text


class Text(NamedTuple):
    """What becomes one Doc: a document, or the piece of it from character `offset` on.

    is_sentence: Whether it is known to be one sentence.
    words: Its tokens, if it came with any.
    fields: Those of its record's other fields that are kept.
    record: The place and the JSON record of a text that comes with its frames.
    """

    id: Any
    text: str
    offset: int = 0
    is_sentence: bool = False
    words: list[str] | None = None
    fields: dict[str, Any] | None = None
    record: tuple[str, dict[str, Any]] | None = None


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files become documents.

    lines: Each line of a text file that is not blank is a document.
    text_field: The JSONL field or CSV column with the text.
    sentence_field: A JSONL field with one sentence, for records that lack `text_field`.
    id_field: The field or column with the id. By default "id", where there is one.
    keep_fields: Other fields or columns to carry along.
    keep_frames: A JSONL record that has frames is taken with them, and not labelled again.
    """

    lines: bool = False
    text_field: str = "text"
    sentence_field: str | None = None
    id_field: str | None = None
    encoding: str = "utf-8"
    keep_fields: tuple[str, ...] = ()
    keep_frames: bool = False

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError:
            raise ValueError(
                f"--encoding {self.encoding} is unknown. Try cp1252, latin-1 or utf-16."
            ) from None


class BadRecord(ValueError):
    """One record cannot be read, but the rest of its file can."""


def _raise(problem: Exception) -> None:
    raise problem


def read_texts(
    files: Iterable[InputFile],
    options: ReadOptions = ReadOptions(),
    *,
    on_problem: Callable[[Exception], None] = _raise,
) -> Iterator[Text]:
    """Yield the documents of the files in order, long ones in pieces, in flat memory.

    An id is the record's own, else "FILE:LINE", or "FILE" for a whole file.

    on_problem: Gets each error, which names its place. Reading goes on if this returns. After any
        but a BadRecord, a file was not read in full. An OSError may not happen a second time.
    """
    for file in files:
        for item in _texts_and_problems(file, options):
            if isinstance(item, Exception):
                on_problem(item)
            else:
                yield item


def in_pieces(text: Text) -> Iterator[Text]:
    """Yield the text itself or, if it is too long for one Doc, its pieces."""
    for offset, piece in split_text([text.text]):
        yield text._replace(text=piece, offset=offset)


def _texts_and_problems(file: InputFile, options: ReadOptions) -> Iterator[Text | Exception]:
    try:
        if file.format == "annotated":
            raise ValueError(f"{file.name}: a CoNLL or .spacy file must be the only input.")
        if file.format == "sentences":
            yield from _tokenized_sentences(file)
            return
        if file.format == "text" and options.keep_fields:
            raise ValueError(f"{file.name}: plain text has no fields for --keep-fields.")
        read = _whole_text if file.format == "text" and not options.lines else _records
        with file.open_text(options.encoding) as stream:
            try:
                yield from read(stream, file, options)
            except ValueError as error:
                cause = _undecodable(options) if isinstance(error, UnicodeError) else error
                raise ValueError(f"{file.name}: {cause}") from None
    except ValueError as error:
        yield error
    except OSError as error:
        yield OSError(f"{file.name}: {error.strerror}") if error.strerror else error


def _tokenized_sentences(file: InputFile) -> Iterator[Text]:
    assert file.path is not None and file.stamp is not None
    docs = read_docbin(file.path, Vocab())
    file.stamp.check(file.path)
    for sentence in (sentence for doc in docs for sentence in doc.sents):
        yield Text(None, sentence.text, is_sentence=True, words=[word.text for word in sentence])


def _whole_text(
    stream: IO[str], file: InputFile, options: ReadOptions
) -> Iterator[Text | Exception]:
    line = 1
    for offset, piece in split_text(_checked_start(iter(partial(stream.read, PIECE_LENGTH), ""))):
        if bad := UNDECODED.search(piece):
            at = line + piece.count("\n", 0, bad.start())
            yield ValueError(f"{file.name}, line {at}: {_undecodable(options)}")
        else:
            yield Text(file.name, piece, offset)
        line += piece.count("\n")


def _records(stream: IO[str], file: InputFile, options: ReadOptions) -> Iterator[Text | Exception]:
    for row in _rows(_checked_start(iter(stream)), file.format, options):
        if isinstance(row, BadRow):
            yield BadRecord(f"{file.name}, line {row.line}: {row.cause}")
        elif UNDECODED.search("".join(map(str, [row.id, row.text, *(row.fields or {}).values()]))):
            yield BadRecord(f"{file.name}, line {row.line}: {_undecodable(options)}")
        else:
            name = f"{file.name}:{row.line}" if row.id in (None, "") else row.id
            text = Text(name, row.text, is_sentence=row.is_sentence, fields=row.fields)
            if row.record is None:
                yield from in_pieces(text)
            else:
                yield text._replace(record=(f"{file.name}, line {row.line}", row.record))


def _rows(lines: Iterator[str], format: str, options: ReadOptions) -> Iterator[Row | BadRow]:
    if format == "text":
        return (Row(n, line.rstrip("\r\n")) for n, line in enumerate(lines, 1) if line.strip())
    if format == "csv":
        return read_csv_rows(
            lines,
            text_field=options.text_field,
            id_field=options.id_field,
            keep_fields=options.keep_fields,
        )
    return read_jsonl_rows(
        lines,
        text_field=options.text_field,
        id_field=options.id_field,
        sentence_field=options.sentence_field,
        keep_fields=options.keep_fields,
        keep_frames=options.keep_frames,
    )


def _undecodable(options: ReadOptions) -> str:
    return (
        f"not {options.encoding} text. Name the file's encoding with --encoding, such as cp1252 "
        "or utf-16."
    )


def _checked_start(parts: Iterator[str]) -> Iterator[str]:
    """Drop a byte order mark, and refuse UTF-16, which another codec would turn into garbage."""
    first = next(parts, "")
    if "\0" in first[:4] or first.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise UnicodeError
    return chain([first.removeprefix("\ufeff")], parts)
