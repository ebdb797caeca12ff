"""What `train` and `distill` share: the schedule, evaluation, the best pipeline, and resuming.

A run has the folder OUTPUT/run-HASH, whose hash is that of its config and data. It holds the
checkpoint and the run's best pipeline, of which OUTPUT/model-best is a copy.
"""

import random
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import DEFAULT_CONFIG, Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.util import load_model_from_config, registry, resolve_dot_names
from thinc.api import Config, fix_random_seed, set_gpu_allocator

from ..corpora.shards import digest_inputs, digest_path
from ..formats.input_file import InputFile
from .checkpoint import load_checkpoint, save_checkpoint
from .config_files import spell_out_optimizer
from .folders import replacing_folder

BEST = "model-best"


class Update(NamedTuple):
    """What one update of the weights has read, and each component's loss on it."""

    epoch: int
    words: int
    losses: dict[str, Any]


@dataclass
class Progress:
    """How far a run has come.

    scores: (weighted dev score, step) of each evaluation.
    position: where the caller's data goes on, if the step does not tell.
    """

    step: int = 0
    words: int = 0
    scores: list[tuple[float, int]] = field(default_factory=list)
    position: Any = None
    is_finished: bool = False


class TrainingRun:
    """A pipeline in training, taken from its checkpoint if there is one.

    start: makes the initialized pipeline of a config, for a run without a checkpoint.
    data: anything besides the config and its paths that makes this another run.
    """

    def __init__(
        self,
        config: Config,
        output: Path,
        *,
        start: Callable[[Config], Language],
        data: str = "",
        gpu_id: int = -1,
    ) -> None:
        filled = DEFAULT_CONFIG.merge(config).interpolate()
        self.output, self.folder = output, output / f"run-{_fingerprint(filled, data)}"
        self.checkpoint = self.folder / "checkpoint.npz"
        if gpu_id >= 0:
            spacy.require_gpu(gpu_id)
            if allocator := filled["training"]["gpu_allocator"]:
                set_gpu_allocator(allocator)
        resumes = self.checkpoint.exists()
        self.nlp = load_model_from_config(config, auto_fill=True) if resumes else start(config)
        self.config = spell_out_optimizer(self.nlp).config.interpolate()
        schema: Any = ConfigSchemaTraining
        self.settings = registry.resolve(self.config["training"], schema=schema)
        self.optimizer, self.progress = self.settings["optimizer"], Progress()
        if resumes:
            self.progress = Progress(**load_checkpoint(self.checkpoint, self.nlp, self.optimizer))
        for _ in range(self.progress.step):
            self.optimizer.step_schedules()

    def corpus(self, name: str) -> Callable:
        """Return the reader that the config gives as "train_corpus" or "dev_corpus"."""
        return resolve_dot_names(self.config, [self.settings[name]])[0]

    def save(self) -> None:
        """Write the checkpoint."""
        self.folder.mkdir(parents=True, exist_ok=True)
        save_checkpoint(self.checkpoint, self.nlp, self.optimizer, asdict(self.progress))

    def steps(self, updates: Iterator[Update], *, rank: int = 0) -> Iterator[Update]:
        """Draw the remaining updates, each of which has changed the weights when it is drawn.

        rank: the process's number, so that each of a team has its own dropout.
        """
        settings, progress = self.settings, self.progress
        while not 0 < settings["max_steps"] <= progress.step:
            if progress.step % settings["eval_frequency"] == 0:  # where a resumed run starts
                order = random.getstate()  # which spaCy shuffles the corpus with
                seeds = np.random.SeedSequence([settings["seed"] or 0, progress.step, rank])
                fix_random_seed(int(seeds.generate_state(1)[0]))
                random.setstate(order)
            if (update := next(updates, None)) is None:
                return
            self.optimizer.step_schedules()
            progress.step += 1
            progress.words += update.words
            yield update

    def train(self, updates: Iterator[Update]) -> None:
        """Make the remaining updates. Evaluate, log and save as often as the config says."""
        if self.progress.step:
            state = "Finished" if self.progress.is_finished else "Resuming"
            print(f"{state} after step {self.progress.step}, in {self.folder}.", flush=True)
        if not self.progress.is_finished:
            with self.nlp.select_pipes(disable=self.settings["frozen_components"]):
                log, finish_log = self.settings["logger"](self.nlp)
            try:
                self._train(updates, log)
            finally:
                finish_log()
        self._publish()

    def _train(self, updates: Iterator[Update], log: Callable) -> None:
        progress, began = self.progress, time.perf_counter()
        info: dict[str, Any] = {}
        for update in self.steps(updates):
            losses = info.get("losses", {})
            losses = {name: losses.get(name, 0.0) + loss for name, loss in update.losses.items()}
            seconds = int(time.perf_counter() - began)
            info = {"epoch": update.epoch, "losses": losses, "seconds": seconds}
            if progress.step % self.settings["eval_frequency"]:
                log(None)
                continue
            self._evaluate(info, log)
            info = {}
            if progress.is_finished:
                return
        progress.is_finished = True
        if info:
            self._evaluate(info, log)
        else:
            self.save()

    def _evaluate(self, info: dict[str, Any], log: Callable) -> None:
        """Score the pipeline, keep it if it is the best, and write the checkpoint."""
        nlp, settings, progress = self.nlp, self.settings, self.progress
        dev, weights = self.corpus("dev_corpus"), settings["score_weights"]
        with nlp.use_params(self.optimizer.averages):
            score, scores = loop.create_evaluation_callback(nlp, dev, weights)()
            progress.scores.append((float(score), progress.step))
            info |= {"step": progress.step, "words": progress.words, "checkpoints": progress.scores}
            info |= {"score": score, "other_scores": scores}
            info["losses"] = {name: float(loss) for name, loss in info["losses"].items()}
            best, best_step = max(progress.scores, key=lambda scored: scored[0])
            if score == best or not (self.folder / BEST).exists():
                with nlp.select_pipes(disable=settings["frozen_components"]):
                    loop.update_meta(settings, nlp, info)
                with replacing_folder(self.folder / BEST) as folder:
                    prepare = loop.create_before_to_disk_callback(settings["before_to_disk"])
                    prepare(nlp).to_disk(folder)
                self._publish()
        log(info)
        progress.is_finished |= 0 < settings["patience"] <= progress.step - best_step
        self.save()

    def _publish(self) -> None:
        with replacing_folder(self.output / BEST) as folder:
            shutil.copytree(self.folder / BEST, folder, dirs_exist_ok=True)


def _fingerprint(config: Config, data: str) -> str:
    total = sha256((config.to_str() + data).encode())
    for path in (Path(value) for value in config["paths"].values() if isinstance(value, str)):
        if path.is_dir():
            total.update(digest_path(path).encode())
        elif path.is_file():
            total.update(digest_inputs([InputFile("", path, "")]).encode())
    return total.hexdigest()[:10]
