"""Reading and writing a corpus in any of the formats."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import IO

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..files import open_output, suffix
from ..frames.records import get_propositions, mark_predicates, marked_predicates
from . import conll09, conllu, gold_conll, props, up1, up2
from .annotation import Sentence
from .columns import read_blocks
from .detection import column_format
from .docbin import read_docbin, write_docbin
from .docs import SENTENCES_PER_DOC, to_docs, to_sentences
from .writing import Place

_WRITERS: dict[str, Callable[[Sentence, Place], list[str]]] = {
    "conll09": conll09.write,
    "up1": up1.write,
    "up1-en": up1.write_english,
    "up2": up2.write,
    "props": props.write,
    "gold_conll": gold_conll.write,
    "conllu": conllu.write,
}
COLUMN_FORMATS = tuple(_WRITERS)
DOC_FORMATS = ("spacy", "jsonl")
SUFFIXES = {
    ".spacy": "spacy",
    ".jsonl": "jsonl",
    ".conll09": "conll09",
    ".conll2009": "conll09",
    ".conllu": "up1-en",
    ".conllup": "up2",
    ".props": "props",
    ".gold_conll": "gold_conll",
}


def detect_format(path: Path) -> str:
    """The suffix tells .spacy and .jsonl files, and the content tells the column formats."""
    named = SUFFIXES.get(suffix(path))
    found = named if named in DOC_FORMATS else column_format(read_blocks(path)) or named
    if found is None:
        raise ValueError(
            f"Cannot tell the format of {path}: it is empty, or in none of "
            f"{', '.join(COLUMN_FORMATS + DOC_FORMATS)}."
        )
    return found


def output_format(path: Path, source: str) -> str:
    """The format that the name of `path` stands for, else the format `source` of the input."""
    named = SUFFIXES.get(suffix(path), source)
    return source if (named, source) == ("up1-en", "up1") else named


def read_sentences(
    path: Path, format: str | None = None, *, syntax: str = "gold", treebank: Path | None = None
) -> Iterator[Sentence]:
    """Read lazily. A file without sentences is an error.

    syntax: Which columns of a CoNLL-2009 file to take, "gold" or "predicted".
    treebank: The CoNLL-U file that an up2 file points into, or the words of a props file.
    """
    format = _checked(format or detect_format(path), COLUMN_FORMATS + DOC_FORMATS)
    if syntax not in ("gold", "predicted"):
        raise ValueError(f"The syntax must be gold or predicted, not {syntax!r}.")
    empty = True
    for sentence in _read(path, format, syntax == "predicted", treebank):
        if format in COLUMN_FORMATS:
            sentence.format = format
        empty = False
        yield sentence
    if empty:
        raise ValueError(f"{path} holds no sentences.")


def read_docs(
    path: Path,
    vocab: Vocab,
    format: str | None = None,
    *,
    syntax: str = "gold",
    treebank: Path | None = None,
    sentences_per_doc: int = SENTENCES_PER_DOC,
    need_words: bool = False,
) -> Iterator[Doc]:
    """Docs with the file's tokens, syntax and frames, and with its predicates marked.

    See `read_sentences`. With `need_words`, a props file without words is an error.
    """
    format = format or detect_format(path)
    if format in DOC_FORMATS:
        return _stored_docs(path, vocab, format)
    sentences = read_sentences(path, format, syntax=syntax, treebank=treebank)
    if need_words and format == "props":
        first = next(sentences)
        if not first.has_words:
            raise ValueError(f"{path} has no words. Name the file that has them with --treebank.")
        sentences = chain([first], sentences)
    return to_docs(sentences, vocab, sentences_per_doc)


def write_sentences(sentences: Iterable[Sentence], target: Path | IO[bytes], format: str) -> None:
    """Write a column format to a file or a binary stream: all of it, or nothing."""
    write = _WRITERS[_checked(format, COLUMN_FORMATS)]
    documents = groupby(sentences, lambda sentence: sentence.document)
    placed = (pair for _, group in documents for pair in enumerate(group))
    with open_output(target) as stream:
        for number, (in_document, sentence) in enumerate(placed, 1):
            stream.write("\n".join([*write(sentence, Place(number, in_document)), "\n"]).encode())


def write_docs(docs: Iterable[Doc], target: Path | IO[bytes], format: str) -> None:
    """Like `write_sentences`, and also as "spacy". Docs from `read_docs` keep all other columns."""
    if _checked(format, (*COLUMN_FORMATS, "spacy")) == "spacy":
        write_docbin(docs, target)
    else:
        write_sentences(_sentences(docs, ""), target, format)


def _checked(format: str, known: tuple[str, ...]) -> str:
    if format not in known:
        raise ValueError(f"The format must be one of {', '.join(known)}, not {format!r}.")
    return format


def _sentences(docs: Iterable[Doc], prefix: str) -> Iterator[Sentence]:
    for n, doc in enumerate(docs, 1):
        yield from to_sentences(doc, f"{prefix}Doc {n}")


def _stored_docs(path: Path, vocab: Vocab, format: str) -> Iterator[Doc]:
    from .jsonl import read_jsonl  # which imports this package

    for doc in read_docbin(path, vocab) if format == "spacy" else read_jsonl(path, vocab):
        if not marked_predicates(doc):
            mark_predicates(doc, [p.predicate for p in get_propositions(doc)])
        yield doc


def _read(path: Path, format: str, predicted: bool, treebank: Path | None) -> Iterator[Sentence]:
    if format in DOC_FORMATS:
        return _sentences(_stored_docs(path, Vocab(), format), f"{path}, ")
    if format == "props":
        words = None if treebank is None else read_blocks(treebank, comments=False)
        return props.read(read_blocks(path, comments=False), words)
    blocks = read_blocks(path)
    if format == "up2":
        if treebank is None:
            raise ValueError(f"{path} is a stand-off file. Name its CoNLL-U file with --treebank.")
        return up2.read(blocks, read_blocks(treebank))
    if format == "conll09":
        return conll09.read(blocks, predicted=predicted)
    if format == "gold_conll":
        return gold_conll.read(blocks)
    return up1.read(blocks) if format == "up1" else up1.read_english(blocks)
