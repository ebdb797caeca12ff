"""spaCy's own .spacy files, with the user data that holds the frames."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..files import open_input, open_output


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    with open_input(path) as stream:
        data = stream.read()
    try:
        return iter(DocBin(store_user_data=True).from_bytes(data).get_docs(vocab))
    except ValueError:
        raise ValueError(f"{path} is not a .spacy file, or it is damaged.") from None


def write_docbin(docs: Iterable[Doc], target: Path | IO[bytes]) -> None:
    data = DocBin(store_user_data=True, docs=docs).to_bytes()
    with open_output(target) as stream:
        stream.write(data)
