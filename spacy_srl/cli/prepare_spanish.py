"""`spacy srl prepare-spanish`: build the Spanish training corpus from AnCora."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..files import protect_inputs
from ._app import command


@command("prepare-spanish")
def prepare_spanish(
    source: Annotated[Path, Argument(help="The downloaded archive, or a folder of AnCora's XML.")],
    out_dir: Annotated[Path, Argument(help="Folder to write the corpus to.")],
    verify: Annotated[bool, Option(help="Check an archive's files against a pinned hash.")] = True,
) -> None:
    """Convert AnCora, and divide it into train, dev and test."""
    from collections import Counter

    import srsly
    from spacy.vocab import Vocab

    from ..formats import ancora, ancora_corpus
    from ..formats.docbin import write_docbin
    from ..formats.docs import to_docs

    written = {name: out_dir / f"{name}.spacy" for name in ancora_corpus.SPLITS}
    protect_inputs(inputs=[source], outputs=[*written.values(), out_dir / "roles.json"])
    splits = ancora_corpus.divide(ancora_corpus.read_files(source, verify=verify))
    corpus = {
        split: [s for name, data in files.items() for s in ancora.read(data, name)]
        for split, files in splits.items()
    }
    for split, sentences in corpus.items():
        write_docbin(to_docs(sentences, Vocab()), written[split])
        kinds = Counter(p.kind for s in sentences for p in s.propositions)
        echo(
            f"{split}: {len(sentences):,} sentences, {kinds['verb']:,} verbs, "
            f"{kinds['noun']:,} nouns, {kinds['adjective']:,} participles"
        )
    srsly.write_json(out_dir / "roles.json", ancora_corpus.thematic_roles(splits["train"]))
