"""`spacy srl teach`: label text with a teacher, for distillation."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import _labelling as shared
from ._app import command

_SHARD_SIZE = 1_000_000  # characters


@command("teach")
def teach(
    teacher: Annotated[str, Argument(help="`large`, or a pipeline with an `srl` component.")],
    texts: Annotated[list[Path], Argument(help="Files and folders of text, as for `label`.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the shards.")],
    sentences: Annotated[
        Path | None, Option(help="A .spacy file whose sentences are labelled too, as tokenized.")
    ] = None,
    lines: shared.Lines = False,
    n_process: Annotated[int, Option(min=1, help="Processes to run.")] = 1,
    encoder: shared.Encoder = None,
    lang: shared.Lang = None,
    gpu_id: shared.GpuId = -1,
) -> None:
    """Have a teacher label text, trees included, for `distill`. Run it again to resume."""
    from ..corpora.inputs import find_inputs
    from ..corpora.run import CorpusRun
    from ..corpora.texts import ReadOptions
    from ..pretrained.catalogue import entries
    from ..training.silver import Teacher

    is_bundled = teacher in {entry.size for entry in entries()} and not Path(teacher).is_dir()
    model, size = (None, teacher) if is_bundled else (teacher, None)
    pipeline = shared.choose_pipeline(model, gpu_id=gpu_id, size=size, encoder=encoder, lang=lang)
    files = shared.choose_files(texts, output=output)
    if sentences:
        files += find_inputs([sentences], format="sentences")
    shared.check_output(output, files, pipeline)
    run = CorpusRun(reading=ReadOptions(lines=lines), shard_size=_SHARD_SIZE, n_process=n_process)
    run.to_folder(Teacher(pipeline), files, output)
