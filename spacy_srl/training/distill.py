"""Training a student on a teacher's shards.

`spacy train` would build two Docs for every sentence, which costs more than the update itself
on a GPU. This loop hands arrays straight to the same stages.
"""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.util import load_model_from_config, registry, resolve_dot_names
from thinc.api import Config, fix_random_seed, set_dropout_rate

from ..batch.batch import Predicates
from ..batch.gold import as_spaced_text, read_gold
from ..corpora.shards import MANIFEST
from ..files import atomic_write
from ..kernels.functions import to_host
from ..vocabulary.inventory import Inventory
from . import team
from .config_files import spell_out_optimizer
from .silver import SUFFIX, read_shard
from .stream import Stream

CHECKPOINT = "checkpoint.npz"


@dataclass(frozen=True)
class Plan:
    """
    config: a training config, as text. Each of `n_process` processes takes batches of its size.
    gold_share: the share of sentences that come from the config's training corpus.
    """

    config: str
    shards: Path
    output: Path
    gold_share: float
    n_process: int = 1
    gpu_id: int = -1


def distill(plan: Plan, report: Callable[[str], None]) -> None:
    """Train the config's `srl` component, and keep the best on dev as `output/model-best`."""
    student = Student(plan)
    if student.checkpoint.exists():
        student.restore()
        report(f"Resuming after step {student.state['step']}.")
    else:
        student.start()
    if plan.n_process == 1:
        student.train(None, report)
        return
    work = partial(_work, plan)
    with team.lead(plan.n_process, work, student.component.model, student.optimizer) as member:
        student.train(member, report)


def _work(plan: Plan, seat: team.Seat) -> None:
    student = Student(plan)
    student.restore()
    for _ in student.steps(team.join(seat, student.component.model, student.optimizer)):
        pass


class Student:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.checkpoint = plan, plan.output / CHECKPOINT
        self.paths = [p for p in sorted(plan.shards.glob(f"*{SUFFIX}")) if p.stat().st_size]
        if not self.paths:
            raise ValueError(f"{plan.shards} holds no shards. Write them with `spacy srl teach`.")
        if plan.gpu_id >= 0:
            spacy.require_gpu(plan.gpu_id)
        config = Config().from_str(plan.config, interpolate=False)
        self.nlp = load_model_from_config(config, auto_fill=True)
        self.config = self.nlp.config.interpolate()
        self.settings = self.config["training"]
        component: Any = self.nlp.get_pipe("srl")
        self.component = component
        if self.component.model.reads_syntax:
            raise ValueError("The student must predict its own trees (spacy_srl.OwnTree.v1).")
        self.optimizer = registry.resolve({"optimizer": self.settings["optimizer"]})["optimizer"]
        self.examples = self._corpus("train_corpus")
        recipe = [self.config.to_str(), (plan.shards / MANIFEST).read_text(), plan.gold_share]
        self.state: dict[str, Any] = {
            "recipe": sha256(repr(recipe).encode()).hexdigest(),
            "step": 0,
            "position": [0, -1],
            "best": -1.0,
        }

    def _corpus(self, name: str) -> list:
        (corpus,) = resolve_dot_names(self.config, [self.settings[name]])
        return list(corpus(self.nlp))

    def start(self) -> None:
        fix_random_seed(self.settings["seed"])
        options = registry.resolve(self.config["initialize"]["components"]).get("srl", {})
        if options.get("keep_weights") or options.get("local_weights"):
            self.component.initialize(lambda: self.examples, **options)
        else:
            blank = Inventory()
            shards = (read_shard(path, self.nlp.vocab.strings, blank) for path in self.paths)
            # The lexicon comes from annotation alone, so that it can vet the teacher.
            silver = (replace(s, predicates=Predicates.at(s.predicates.token)) for s in shards)
            golds = chain([read_gold(self.examples, blank)], silver)
            options.pop("keep_weights", None)
            self.component.start(golds, self.examples[:10], **options)
        self.plan.output.mkdir(parents=True, exist_ok=True)
        self.save()

    def steps(self, member: team.Member | None) -> Iterator[tuple[int, Any]]:
        """Make the remaining updates, yielding the words and the loss of each batch."""
        model, settings, state = self.component.model, self.settings, self.state
        rank, size = (member.seat.rank, member.seat.size) if member else (0, 1)
        set_dropout_rate(model, settings["dropout"])
        fix_random_seed(settings["seed"] + state["step"] * size + rank)
        batches = Stream(
            self.paths,
            read_gold(self.examples, self.component.inventory),
            model.predicates.kinds,
            gold_share=self.plan.gold_share,
            words=settings["batcher"]["size"],
            seed=settings["seed"],
        ).batches(state["position"])
        self.examples = []
        while state["step"] < settings["max_steps"]:
            positions, makers = zip(*islice(batches, size))
            gold = makers[rank]()
            batch, gold = as_spaced_text(gold)
            losses = self.component.learn(batch, gold)
            if member:
                member.update()
            else:
                model.finish_update(self.optimizer)
            self.optimizer.step_schedules()
            state.update(step=state["step"] + 1, position=positions[-1])
            yield len(gold), sum(losses.values())

    def train(self, member: team.Member | None, report: Callable[[str], None]) -> None:
        """Take the steps, and evaluate and save at the config's frequency."""
        settings, state, dev = self.settings, self.state, self._corpus("dev_corpus")
        weights = {name: w for name, w in settings["score_weights"].items() if w is not None}
        report("\t".join(["step", "words/s", "loss/word", *weights]))
        words, loss, began = 0, 0.0, time.perf_counter()
        for size, batch_loss in self.steps(member):
            words, loss, step = words + size, loss + batch_loss, state["step"]
            if step % settings["eval_frequency"] and step < settings["max_steps"]:
                continue
            speed = words * self.plan.n_process / (time.perf_counter() - began)
            scores = {name: value or 0 for name, value in self.nlp.evaluate(dev).items()}
            figures = [f"{100 * scores[name]:.2f}" for name in weights]
            report("\t".join([str(step), f"{speed:.0f}", f"{float(loss) / words:.4f}", *figures]))
            score = sum(scores[name] * weight for name, weight in weights.items())
            if score > state["best"]:
                state["best"] = score
                self.nlp.meta["performance"] = {name: scores[name] for name in weights}
                spell_out_optimizer(self.nlp).to_disk(self.plan.output / "model-best")
            self.save()
            words, loss, began = 0, 0.0, time.perf_counter()

    def _keys(self) -> list[tuple[int, str]]:
        return [
            (node.id, name) for node in self.component.model.walk() for name in node.param_names
        ]

    def save(self) -> None:
        moments = self.optimizer.mom1, self.optimizer.mom2
        arrays: dict[str, Any] = {
            f"moments{i}": np.stack([to_host(moment[key]) for moment in moments])
            for i, key in enumerate(self._keys())
            if key in moments[0]
        }
        component = np.frombuffer(self.component.to_bytes(), dtype=np.uint8)
        with atomic_write(self.checkpoint) as stream:
            np.savez(stream, state=json.dumps(self.state), component=component, **arrays)

    def restore(self) -> None:
        optimizer = self.optimizer
        with np.load(self.checkpoint) as file:
            state = json.loads(str(file["state"]))
            if state["recipe"] != self.state["recipe"]:
                raise ValueError(
                    f"{self.plan.output} holds a run with another config or other shards. Repeat "
                    "that run, or choose a new folder."
                )
            self.state = state
            self.component.from_bytes(file["component"].tobytes())
            for i, key in enumerate(self._keys()):
                if f"moments{i}" in file:
                    optimizer.nr_update[key] = state["step"]
                    moments = map(self.component.model.ops.asarray, file[f"moments{i}"])
                    optimizer.mom1[key], optimizer.mom2[key] = moments
        for _ in range(state["step"]):
            optimizer.step_schedules()
