"""`spacy srl teach`: label text with a teacher, for distillation."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import _labelling as shared
from ._app import command


@command("teach")
def teach(
    teacher: Annotated[str, Argument(help="`large`, or a pipeline with an `srl` component.")],
    texts: Annotated[list[Path], Argument(help="Files and folders of text, as for `label`.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the shards.")],
    sentences: Annotated[
        Path | None, Option(help="A .spacy file whose sentences are labelled too, as tokenized.")
    ] = None,
    share: Annotated[
        float, Option(min=0, max=1, help="Label this share of the words: the student's hardest.")
    ] = 1.0,
    student: Annotated[
        str | None, Option(help="The pipeline that --share asks. Default: the bundled small one.")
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
    from ..training.teacher import SHARD_SIZE, Teacher

    pipeline = shared.choose_teacher(teacher, gpu_id=gpu_id, encoder=encoder, lang=lang)
    chooser = shared.choose_pipeline(student, gpu_id=gpu_id, lang=lang) if share < 1 else None
    files = shared.choose_files(texts, output=output)
    if sentences:
        files += find_inputs([sentences], format="sentences")
    shared.check_output(output, files, pipeline)
    run = CorpusRun(reading=ReadOptions(lines=lines), shard_size=SHARD_SIZE, n_process=n_process)
    run.to_folder(Teacher(pipeline, chooser and chooser.pinned(), share), files, output)
