"""spaCy's own .spacy files, with the user data that holds the frames."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..files import open_input, open_output
from ..frames.coverage import corpus_kinds, set_corpus_kinds


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """Yield the file's Docs, each with its covered kinds set."""
    with open_input(path) as stream:
        data = stream.read()
    try:
        stored = DocBin(store_user_data=True).from_bytes(data)
    except ValueError:
        raise ValueError(f"{path} is not a .spacy file, or it is damaged.") from None
    for doc, user_data in zip(stored.get_docs(vocab), stored.user_data, strict=True):
        # A file saved without user data cannot hold frames, so it does not say that there are none.
        set_corpus_kinds(doc, () if user_data is None else corpus_kinds(doc))
        yield doc


def write_docbin(docs: Iterable[Doc], target: Path | IO[bytes]) -> None:
    """Write the Docs with their user data: all of them, or nothing."""
    data = DocBin(store_user_data=True, docs=docs).to_bytes()
    with open_output(target) as stream:
        stream.write(data)
