"""Trains any config as `spacy train` does, and can resume, which that cannot."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches, subdivide_batch
from thinc.api import Config

from .run import TrainingRun, Update


def train(config: Config, output: Path, *, gpu_id: int = -1) -> None:
    """Train the config's pipeline, and keep the best on dev as `output/model-best`."""
    run = TrainingRun(config, output, start=init_nlp, gpu_id=gpu_id)
    run.train(_updates(run))


def _updates(run: TrainingRun) -> Iterator[Update]:
    nlp, settings = run.nlp, run.settings
    random.seed(settings["seed"])
    corpus, frozen = run.corpus("train_corpus"), settings["frozen_components"]
    batches = create_train_batches(nlp, corpus, settings["batcher"], settings["max_epochs"])
    for epoch, batch in islice(batches, run.progress.step, None):
        if settings["before_update"]:
            settings["before_update"](nlp, {"step": run.progress.step, "epoch": epoch})
        losses: dict[str, float] = {}
        options = {"exclude": frozen, "annotates": settings["annotating_components"], "sgd": False}
        for part in subdivide_batch(batch, settings["accumulate_gradient"]):
            nlp.update(part, drop=settings["dropout"], losses=losses, **options)
        for name, component in nlp.pipeline:
            if name not in frozen and getattr(component, "is_trainable", False):
                component.finish_update(run.optimizer)  # type: ignore[attr-defined]
        yield Update(epoch, sum(map(len, batch)), losses)
