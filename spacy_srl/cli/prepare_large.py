"""`spacy srl prepare-large`: add to the English corpus what the large model trains on."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ._app import command


@command("prepare-large")
def prepare_large(
    assets_dir: Annotated[Path, Argument(help="Folder with the downloaded frame files.")],
    corpus_dir: Annotated[Path, Argument(help="The folder that `prepare` has written.")],
    text_encoder: Annotated[
        str, Option(help="Embeds the names of rolesets and roles.")
    ] = "sentence-transformers/all-MiniLM-L12-v2",
    word_encoder: Annotated[
        str, Option(help="Embeds the predicates of the examples.")
    ] = "FacebookAI/roberta-base",
    verify: Annotated[bool, Option(help="Check the frame files against pinned hashes.")] = True,
) -> None:
    """Mark unannotated event nouns, copy sentences in rare styles, and embed the frame files."""
    from itertools import chain

    import srsly
    from spacy.vocab import Vocab

    from ..formats import ewt, read_docs, read_sentences
    from ..formats.docbin import write_docbin
    from ..formats.docs import to_docs
    from ..formats.frame_files import parse_frame_files
    from ..layers.transformer import require_extra
    from ..pretrained.language import things
    from ..training.large.copies import styled_copies
    from ..training.large.nouns import unannotated_nouns, with_unknown_nouns

    require_extra()
    from ..training.large.descriptions import describe_rolesets

    rolesets, _ = parse_frame_files(ewt.read_asset(assets_dir, ewt.FRAMES, verify=verify))
    train, vocab = list(read_sentences(corpus_dir / "train.spacy")), Vocab()
    nouns = unannotated_nouns(train, rolesets.values(), things("en"))
    write_docbin(with_unknown_nouns(to_docs(train, vocab), nouns), corpus_dir / "large-train.spacy")
    copies = list(to_docs(styled_copies(train), vocab, sentences_per_doc=1))
    examples = corpus_dir / "examples.spacy"
    extra = chain(read_docs(examples, vocab), with_unknown_nouns(copies, nouns))
    write_docbin(extra, corpus_dir / "large-extra.spacy")
    echo(f"{len(nouns):,} nouns are unknown, and {len(copies):,} sentences are copied.")
    encoders = {"text_encoder": text_encoder, "word_encoder": word_encoder}
    vectors = describe_rolesets(rolesets, list(read_sentences(examples)), **encoders)
    srsly.write_msgpack(corpus_dir / "descriptions.msgpack", vectors)
