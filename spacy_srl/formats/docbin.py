"""spaCy's own .spacy files, with the user data that holds the frames."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        return iter(DocBin(store_user_data=True).from_disk(path).get_docs(vocab))
    except ValueError:
        raise ValueError(f"{path} is not a .spacy file, or it is damaged.") from None


def docbin_bytes(docs: Iterable[Doc]) -> bytes:
    return DocBin(store_user_data=True, docs=docs).to_bytes()
