"""Training a student on a teacher's shards.

`spacy train` would build two Docs for every sentence, which costs more than the update itself
on a GPU. This loop hands arrays straight to the same stages.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zlib import crc32

from spacy.language import Language
from spacy.util import load_model_from_config, registry, resolve_dot_names
from thinc.api import Config, fix_random_seed, set_dropout_rate

from ..batch.batch import Predicates
from ..batch.gold import as_spaced_text
from ..kernels.threads import one_thread
from ..stages.learning import learn
from ..vocabulary.inventory import Inventory
from .run import TrainingRun, Update
from .silver import read_shard
from .stream import BatchStream
from .styles import load_styles
from .team import Member, TeamHandle, join_team, start_team


@dataclass(frozen=True)
class Distillation:
    """All that a process needs to take part in a distillation.

    config: a training config, as text. Each of `n_process` processes takes batches of its size.
    shards: the files that `teach` has written, as `shard_paths` gives them.
    gold_share: the share of sentences that come from the config's training corpus.
    """

    config: str
    shards: Sequence[Path]
    output: Path
    gold_share: float
    n_process: int = 1
    gpu_id: int = -1


def distill(job: Distillation) -> None:
    """Train the config's `srl` component, and keep the best on dev as `output/model-best`."""
    run = _open_run(job)
    if not run.checkpoint.exists():
        run.save()  # the other processes start from it, and a second attempt skips the first pass
    if job.n_process == 1 or run.progress.is_finished:
        run.train(_updates(job, run, None))
        return
    model, work = _student(run.nlp).model, partial(_work, job)
    with start_team(job.n_process, work, model, run.optimizer) as member:
        run.train(_updates(job, run, member))


def _work(job: Distillation, team: TeamHandle) -> None:
    run = _open_run(job)
    member = join_team(team, _student(run.nlp).model, run.optimizer)
    deque(run.steps(_updates(job, run, member), rank=team.rank), maxlen=0)


def _open_run(job: Distillation) -> TrainingRun:
    start = partial(_start, job.shards)
    data = repr([*(crc32(path.read_bytes()) for path in job.shards), job.gold_share])
    config = Config().from_str(job.config, interpolate=False)
    return TrainingRun(config, job.output, start=start, data=data, gpu_id=job.gpu_id)


def _student(nlp: Language) -> Any:
    component: Any = nlp.get_pipe("srl") if nlp.has_pipe("srl") else None
    if component is None or component.model.reads_syntax:
        raise ValueError("The student must be an `srl` with its own trees (spacy_srl.OwnTree.v1).")
    return component


def _start(shards: Sequence[Path], config: Config) -> Language:
    """Return the config's pipeline, initialized on its gold corpus and the shards."""
    nlp = load_model_from_config(config, auto_fill=True)
    student, config = _student(nlp), nlp.config.interpolate()
    fix_random_seed(config["training"]["seed"] or 0)
    (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    examples = list(corpus(nlp))
    options = registry.resolve(config["initialize"]["components"]).get("srl", {})
    if options.get("keep_weights") or options.get("local_weights"):
        student.initialize(lambda: examples, **options)
        return nlp
    options.pop("keep_weights", None)
    blank = Inventory()
    taught = (read_shard(path, nlp.vocab.strings, blank) for path in shards)
    # The lexicon comes from annotation alone, so that it can vet the teacher.
    silver = (
        replace(s, predicates=Predicates.at(s.predicates.token), arguments=s.arguments.likely())
        for s in taught
    )
    student.start(chain([student.read_gold(examples, blank)], silver), examples[:10], **options)
    return nlp


def _updates(job: Distillation, run: TrainingRun, member: Member | None) -> Iterator[Update]:
    student, settings = _student(run.nlp), run.config["training"]
    rank, size = (member.team.rank, member.team.size) if member else (0, 1)
    set_dropout_rate(student.model, settings["dropout"])
    batches = BatchStream(
        job.shards,
        student.read_gold(list(run.corpus("train_corpus")(run.nlp)), student.inventory),
        kinds=student.model.predicates.kinds,
        styles=load_styles(run.nlp.vocab.lang),
        gold_share=job.gold_share,
        words=settings["batcher"]["size"],
        seed=settings["seed"] or 0,
    ).batches(run.progress.position)
    while True:
        positions, makers = zip(*islice(batches, size))
        words, gold = as_spaced_text(makers[rank]())
        with one_thread:
            losses = learn(student.model, words, gold, soft=True)
        if member:
            member.update()
        else:
            student.model.finish_update(run.optimizer)
        run.progress.position = pool, _ = positions[-1]
        yield Update(pool, len(gold) * size, {"srl": sum(losses.values())})
