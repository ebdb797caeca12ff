"""Reading and writing a corpus in any of the formats."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import IO

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..files import open_input, open_output
from ..frames.records import KINDS, get_propositions, mark_predicates, marked_predicates
from . import ancora, conll09, conllu, fipb, gold_conll, props, up1, up2
from .annotation import Sentence
from .columns import read_blocks
from .detection import content_format, named_format, refuse_unread_roles
from .docbin import read_docbin, write_docbin
from .docs import SENTENCES_PER_DOC, to_docs, to_sentences
from .jsonl import read_jsonl
from .span_docs import whole_doc
from .writing import Place

_WRITERS: dict[str, Callable[[Sentence, Place], list[str]]] = {
    "conll09": conll09.write,
    "up1": up1.write,
    "up1-en": up1.write_english,
    "up2": up2.write_stand_off,
    "conllup": up2.write_merged,
    "fipb": fipb.write,
    "props": props.write,
    "gold_conll": gold_conll.write,
    "conllu": conllu.write,
}
COLUMN_FORMATS = tuple(_WRITERS)
DOC_FORMATS = ("spacy", "jsonl")
# Those that can be read. AnCora's XML cannot be written.
INPUT_FORMATS = (*COLUMN_FORMATS, *DOC_FORMATS, "ancora")
# Formats that share their suffix with another, which a name with that suffix stands for.
_SAME_SUFFIX = {"up1": "up1-en", "fipb": "up1-en", "conllup": "up2"}


def detect_format(path: Path | str) -> str:
    """Return a corpus's format: by the suffix for .spacy and .jsonl, and else by the content."""
    path = Path(path)
    named = named_format(path)
    found = named if named in (*DOC_FORMATS, "ancora") else content_format(path) or named
    if found is None:
        raise ValueError(
            f"Cannot tell the format of {path}: it is empty, or in none of "
            f"{', '.join(INPUT_FORMATS)}."
        )
    return found


def output_format(path: Path | str, source: str) -> str:
    """Return the format that the name of `path` stands for, else the input's format `source`."""
    named = named_format(Path(path))
    return source if named is None or named == _SAME_SUFFIX.get(source) else named


def read_sentences(
    path: Path | str,
    format: str | None = None,
    *,
    syntax: str = "gold",
    treebank: Path | str | None = None,
) -> Iterator[Sentence]:
    """Yield a corpus's sentences. A file with none, or with roles that were not read, is an error.

    syntax: Which columns of a CoNLL-2009 file to take, "gold" or "predicted".
    treebank: The CoNLL-U file that an up2 file points into, or the words of a props file.
    """
    path = Path(path)
    format = _checked(format or detect_format(path), INPUT_FORMATS)
    if syntax not in ("gold", "predicted"):
        raise ValueError(f"The syntax must be gold or predicted, not {syntax!r}.")
    has_sentences = has_predicates = False
    for sentence in _read(path, format, syntax, None if treebank is None else Path(treebank)):
        if format in COLUMN_FORMATS:
            sentence.format = format
        has_sentences = True
        has_predicates |= bool(sentence.predicates)
        yield sentence
    if not has_sentences:
        raise ValueError(f"{path} holds no sentences.")
    if not has_predicates and format not in (*DOC_FORMATS, "conllu", "ancora"):
        refuse_unread_roles(path, format)


def read_docs(
    path: Path | str,
    vocab: Vocab,
    format: str | None = None,
    *,
    syntax: str = "gold",
    treebank: Path | str | None = None,
    sentences_per_doc: int = SENTENCES_PER_DOC,
    need_words: bool = False,
) -> Iterator[Doc]:
    """Yield Docs with a corpus's tokens, syntax and frames, and with its predicates marked.

    See `read_sentences`. With `need_words`, a props file without words is an error.
    """
    path = Path(path)
    format = format or detect_format(path)
    if format in DOC_FORMATS:
        return _stored_docs(path, vocab, format)
    sentences = read_sentences(path, format, syntax=syntax, treebank=treebank)
    if need_words and format == "props":
        first = next(sentences)
        if not first.has_words:
            raise ValueError(f"{path} has no words. Name the file that has them with --treebank.")
        sentences = chain([first], sentences)
    return to_docs(sentences, vocab, sentences_per_doc=sentences_per_doc)


def write_sentences(
    sentences: Iterable[Sentence],
    target: Path | str | IO[bytes],
    format: str,
    *,
    allow_partial: bool = False,
) -> None:
    """Write a column format to a file or a binary stream: all of it, or nothing.

    allow_partial: Write annotation that leaves predicates out even as conll09 or props, where it
        will look complete.
    """
    write = _WRITERS[_checked(format, COLUMN_FORMATS)]
    documents = groupby(sentences, lambda sentence: sentence.document)
    placed = (pair for _, group in documents for pair in enumerate(group))
    with open_output(Path(target) if isinstance(target, str) else target) as stream:
        for number, (in_document, sentence) in enumerate(placed, 1):
            if sentence.partial and not allow_partial:
                _refuse_to_look_complete(sentence, format)
            stream.write("\n".join([*write(sentence, Place(number, in_document)), "\n"]).encode())


def write_docs(
    docs: Iterable[Doc | Span] | Doc | Span,
    target: Path | str | IO[bytes],
    format: str,
    *,
    allow_partial: bool = False,
) -> None:
    """Write Docs or Spans in a column format, as `write_sentences` does, or as "spacy".

    Docs from `read_docs` keep all their file's other columns.
    """
    whole = map(whole_doc, [docs] if isinstance(docs, Doc | Span) else docs)
    if _checked(format, (*COLUMN_FORMATS, "spacy")) == "spacy":
        write_docbin(whole, Path(target) if isinstance(target, str) else target)
        return
    sentences = _sentences(whole, "")
    if format == "props":
        sentences = map(_taken_as_labelled, sentences)
    write_sentences(sentences, target, format, allow_partial=allow_partial)


def _taken_as_labelled(sentence: Sentence) -> Sentence:
    """A Doc in which a component found nothing looks unannotated, and props must not refuse it."""
    if sentence.unannotated and not sentence.predicates:
        sentence.covered = KINDS
    return sentence


def _refuse_to_look_complete(sentence: Sentence, format: str) -> None:
    """Fail if the format has no way to say what a partial sentence leaves out."""
    if format not in ("conll09", "props"):
        return
    if sentence.unannotated and (sentence.predicates or format == "conll09"):
        return
    left_out = ", ".join(kind for kind in KINDS if kind not in sentence.covered)
    raise ValueError(
        f"{sentence.where}: predicates may be missing ({left_out}), which {format} cannot say, so "
        "training and scoring would take them for none. Write .spacy, .conllu or .gold_conll, or "
        "give --allow-partial."
    )


def _checked(format: str, known: tuple[str, ...]) -> str:
    if format not in known:
        raise ValueError(f"The format must be one of {', '.join(known)}, not {format!r}.")
    return format


def _sentences(docs: Iterable[Doc], prefix: str) -> Iterator[Sentence]:
    for n, doc in enumerate(docs, 1):
        yield from to_sentences(doc, f"{prefix}Doc {n}")


def _stored_docs(path: Path, vocab: Vocab, format: str) -> Iterator[Doc]:
    for doc in read_docbin(path, vocab) if format == "spacy" else read_jsonl(path, vocab):
        if not marked_predicates(doc):
            mark_predicates(doc, [p.predicate for p in get_propositions(doc)])
        yield doc


def _read(path: Path, format: str, syntax: str, treebank: Path | None) -> Iterator[Sentence]:
    if format in DOC_FORMATS:
        return _sentences(_stored_docs(path, Vocab(), format), f"{path}, ")
    if format == "ancora":
        with open_input(path) as stream:
            return ancora.read(stream.read(), str(path))
    if format == "props":
        words = None if treebank is None else read_blocks(treebank, comments=False)
        return props.read(read_blocks(path, comments=False), words)
    blocks = read_blocks(path)
    if format == "up2":
        if treebank is None:
            raise ValueError(f"{path} is a stand-off file. Name its CoNLL-U file with --treebank.")
        return up2.read_stand_off(blocks, read_blocks(treebank))
    if format == "conll09":
        return conll09.read(blocks, predicted=syntax == "predicted")
    readers = {
        "conllup": up2.read_merged,
        "fipb": fipb.read,
        "gold_conll": gold_conll.read,
        "up1": up1.read,
    }
    return readers.get(format, up1.read_english)(blocks)
