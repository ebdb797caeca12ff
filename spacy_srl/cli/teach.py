"""spacy srl teach"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ._app import command

_SHARD_CHARACTERS = 1_000_000
_SHARD_SENTENCES = 10_000


@command("teach")
def teach(
    teacher: Annotated[str, Argument(help="A pipeline with an `srl` component.")],
    texts: Annotated[list[Path], Argument(help="Files and folders of text, as for `label`.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the shards.")],
    sentences: Annotated[
        Path | None, Option(help="A .spacy file whose sentences are labelled too, as tokenized.")
    ] = None,
    lines: Annotated[bool, Option("--lines", help="Each line is a document.")] = False,
    n_process: Annotated[int, Option(min=1, help="Processes to run.")] = 1,
    gpu_id: Annotated[int, Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    """Have a teacher label text, trees included, for `distill`. Run it again to resume."""
    from collections.abc import Iterator

    from spacy.util import minibatch
    from spacy.vocab import Vocab
    from tqdm import tqdm

    from ..corpora.inputs import find_inputs
    from ..corpora.job import Model
    from ..corpora.shards import ShardFolder, digest_inputs, make_shards
    from ..corpora.texts import Reading, read_texts
    from ..corpora.workers import map_shards
    from ..formats.docbin import read_docbin
    from ..formats.input_file import InputFile
    from ..training.silver import SUFFIX, Teacher

    sources = find_inputs(texts, exclude=output)

    def shards() -> Iterator[list]:
        for shard in make_shards(read_texts(sources, Reading(lines=lines)), _SHARD_CHARACTERS):
            yield [text.text for text in shard]
        if sentences:
            docs = read_docbin(sentences, Vocab())
            words = ([token.text for token in sent] for doc in docs for sent in doc.sents)
            yield from minibatch(words, _SHARD_SENTENCES)

    model = Model(teacher, gpu_id=gpu_id)
    extra = [InputFile(sentences.name, sentences, "")] if sentences else []
    identity = {
        "model": model.pinned().digest,
        "input": digest_inputs([*sources, *extra]),
        "lines": lines,
    }
    with ShardFolder(output, identity, SUFFIX) as folder:
        results = map_shards(Teacher(model), folder.missing(shards()), n_process=n_process)
        for number, content in tqdm(results, unit="shard", disable=None):
            folder.write(number, content)
