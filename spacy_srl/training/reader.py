"""The training reader `spacy_srl.Corpus.v1`, which keeps the frames that spaCy's own can drop."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..files import suffix
from ..formats import has_corpus_suffix, read_docs
from ..frames.records import get_propositions, mark_predicates

_SYNTAX = ["LEMMA", "POS", "TAG", "MORPH", "DEP"]


def create_corpus(
    path: Path | None,
    *,
    syntax: bool = False,
    limit: int = 0,
    shuffle: bool = False,
    extra: Path | None = None,
    repeats: int = 1,
    seed: int = 0,
    treebank: Path | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """Create a reader of training Examples from a corpus in any format, JSONL included.

    The predicted Docs have the gold tokens, sentence starts and marked predicates.

    path: A file, or a folder that is read one file at a time. Of a folder that has .spacy files,
        only those are read.
    syntax: Also give them the gold lemmas, tags, morphology and parse.
    limit: Stop after this many Docs, unless it is 0.
    shuffle: Shuffle the files, and the Docs of each, anew on every pass.
    extra: A second corpus, held in memory and mixed in.
    repeats: How often a pass reads `path` for each time that it reads `extra`.
    seed: The seed of the shuffle.
    treebank: The CoNLL-U file that an up2 `path` points into, or the words of a props one.
    """
    random = Random(seed)

    @lru_cache(maxsize=1)
    def added(vocab: Vocab) -> list[Doc]:
        files = corpus_files(Path(extra)) if extra else []
        return [doc for docs in _with_frames(files, vocab) for doc in docs]

    def references(vocab: Vocab) -> Iterator[Doc]:
        if path is None:
            raise ValueError("The corpus has no path. Set --paths.train and --paths.dev.")
        files = corpus_files(Path(path))
        if shuffle:
            random.shuffle(files)
        for i, docs in enumerate(_with_frames(files, vocab, treebank)):
            docs = docs * repeats + added(vocab)[i :: len(files)]
            if shuffle:
                random.shuffle(docs)
            yield from docs

    def read(nlp: Language) -> Iterator[Example]:
        for reference in islice(references(nlp.vocab), limit or None):
            yield Example(_unlabelled(reference, syntax), reference)

    return read


def corpus_files(path: Path) -> list[Path]:
    """Return the corpus's files. Beside .spacy files, others are taken for their sources."""
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if file.is_file() and has_corpus_suffix(file))
    if not files:
        raise ValueError(f"{path} holds no corpus files, such as .spacy, .jsonl or .conllu.")
    return [file for file in files if file.suffix == ".spacy"] or files


def _with_frames(
    files: list[Path], vocab: Vocab, treebank: Path | None = None
) -> Iterator[list[Doc]]:
    """Yield the Docs of each file, and fail unless some Doc has a frame."""
    found = False
    for file in files:
        docs = [d for d in read_docs(file, vocab, treebank=treebank, need_words=True) if len(d)]
        found = found or any(map(get_propositions, docs))
        if not found and file == files[-1]:
            hint = " Save Docs with DocBin(store_user_data=True)." * (suffix(file) == ".spacy")
            raise ValueError(
                f"Found no frames in {file if len(files) == 1 else file.parent}.{hint}"
            )
        yield docs


def _unlabelled(reference: Doc, syntax: bool) -> Doc:
    """Return the Doc that the model is given: the reference without its frames."""
    words = [token.text for token in reference]
    doc = Doc(
        reference.vocab, words=words, spaces=reference.to_array("SPACY").astype(bool).tolist()
    )
    names: list[int | str] = [name for name in _SYNTAX if syntax and reference.has_annotation(name)]
    names.append("HEAD" if "DEP" in names else "SENT_START")
    values: Any = reference.to_array(names)
    doc.from_array(names, values)
    mark_predicates(doc, [p.predicate for p in get_propositions(reference)])
    return doc
