"""Training a student on a teacher's shards.

`spacy train` would build two Docs for every sentence, which costs more than the update itself
on a GPU. This loop hands arrays straight to the same stages.
"""

import io
import json
import time
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.util import load_model_from_config, registry, resolve_dot_names
from thinc.api import Config, Optimizer, fix_random_seed, set_dropout_rate

from ..batch import Batch
from ..corpora.atomic import atomic_write
from ..corpora.shards import MANIFEST
from ..documents import read_gold
from ..inventory import Inventory
from ..layers.functions import to_host
from .silver import SUFFIX, read_shard
from .stream import Stream

CHECKPOINT = "checkpoint.npz"


def distill(
    config: Config, shards: Path, output: Path, *, gold_share: float, report: Callable[[str], None]
) -> None:
    """Train the config's `srl` component, and keep the best on dev as `output/model-best`."""
    paths = [path for path in sorted(shards.glob(f"*{SUFFIX}")) if path.stat().st_size]
    if not paths:
        raise ValueError(f"{shards} holds no shards. Write them with `spacy srl teach`.")
    nlp = load_model_from_config(config, auto_fill=True)
    config = nlp.config.interpolate()
    settings = config["training"]
    fix_random_seed(settings["seed"])
    names = [settings["train_corpus"], settings["dev_corpus"]]
    train, dev = (list(corpus(nlp)) for corpus in resolve_dot_names(config, names))
    optimizer = registry.resolve({"optimizer": settings["optimizer"]})["optimizer"]
    component: Any = nlp.get_pipe("srl")
    if component.model.reads_syntax:
        raise ValueError("The student must predict its own trees (spacy_srl.OwnTree.v1).")

    recipe = config.to_str().encode() + (shards / MANIFEST).read_bytes() + str(gold_share).encode()
    state = {"recipe": sha256(recipe).hexdigest(), "step": 0, "position": [0, -1], "best": -1.0}
    output.mkdir(parents=True, exist_ok=True)
    if (output / CHECKPOINT).exists():
        state = _restore(output / CHECKPOINT, component, optimizer, state["recipe"])
        report(f"Resuming after step {state['step']}.")
    else:
        _start(nlp, config, train, paths)

    gold = read_gold(train, component.inventory)
    words = settings["batcher"]["size"]
    stream = Stream(paths, gold, gold_share=gold_share, words=words, seed=settings["seed"])
    steps = _steps(component, optimizer, stream, settings, state)
    _train(nlp, optimizer, steps, dev, settings, state, output, report)


def _start(nlp: Language, config: Config, train: list, paths: list[Path]) -> None:
    component: Any = nlp.get_pipe("srl")
    options = registry.resolve(config["initialize"]["components"]).get("srl", {})
    if options.pop("keep_weights", False):
        component.initialize(lambda: train, keep_weights=True)
        return
    blank = Inventory()
    silver = (read_shard(path, nlp.vocab.strings, blank) for path in paths)
    component.start(chain([read_gold(train, blank)], silver), train[:10], **options)


def _steps(
    component: Any, optimizer: Optimizer, stream: Stream, settings: dict, state: dict
) -> Iterator[tuple[int, Any]]:
    """Make the remaining updates, yielding each one's words and loss."""
    set_dropout_rate(component.model, settings["dropout"])
    np.random.seed(settings["seed"] + state["step"])
    component.model.ops.xp.random.seed(settings["seed"] + state["step"])
    remaining = range(state["step"] + 1, settings["max_steps"] + 1)
    for state["step"], (state["position"], gold) in zip(
        remaining, stream.batches(state["position"])
    ):
        columns = {name: gold.columns[name] for name in ("ORTH", "document")}
        batch = Batch(gold.strings, gold.inventory, columns, gold.lengths, np.full(len(gold), -1))
        losses = component.model.learn(batch, gold)
        component.finish_update(optimizer)
        optimizer.step_schedules()
        yield len(gold), sum(losses.values())


def _train(
    nlp: Language,
    optimizer: Optimizer,
    steps: Iterator[tuple[int, Any]],
    dev: list,
    settings: dict,
    state: dict,
    output: Path,
    report: Callable[[str], None],
) -> None:
    weights = {name: w for name, w in settings["score_weights"].items() if w is not None}
    report("\t".join(["step", "words/s", "loss/word", *weights]))
    words, loss, began = 0, 0.0, time.perf_counter()
    for size, step_loss in steps:
        words, loss = words + size, loss + step_loss
        if state["step"] % settings["eval_frequency"] and state["step"] < settings["max_steps"]:
            continue
        speed = words / (time.perf_counter() - began)
        scores = nlp.evaluate(dev)
        figures = [f"{100 * (scores[name] or 0):.2f}" for name in weights]
        report("\t".join([str(state["step"]), f"{speed:.0f}", f"{loss / words:.4f}", *figures]))
        score = sum((scores[name] or 0) * weight for name, weight in weights.items())
        if score > state["best"]:
            state["best"] = score
            nlp.meta["performance"] = {name: scores[name] for name in weights}
            nlp.to_disk(output / "model-best")
        _save(output / CHECKPOINT, nlp.get_pipe("srl"), optimizer, state)
        words, loss, began = 0, 0.0, time.perf_counter()


def _parameters(component: Any) -> list[tuple[int, str]]:
    return [(node.id, name) for node in component.model.walk() for name in node.param_names]


def _save(path: Path, component: Any, optimizer: Optimizer, state: dict) -> None:
    arrays: dict[str, Any] = {"component": np.frombuffer(component.to_bytes(), dtype=np.uint8)}
    for i, key in enumerate(_parameters(component)):
        if key in optimizer.mom1:
            arrays[f"moments{i}"] = np.stack([to_host(m[key]) for m in _moments(optimizer)])
    file = io.BytesIO()
    np.savez(file, state=json.dumps(state), **arrays)
    with atomic_write(path) as stream:
        stream.write(file.getbuffer())


def _moments(optimizer: Optimizer) -> tuple[dict, dict]:
    return optimizer.mom1, optimizer.mom2


def _restore(path: Path, component: Any, optimizer: Optimizer, recipe: object) -> dict:
    with np.load(path) as file:
        state = json.loads(str(file["state"]))
        if state["recipe"] != recipe:
            raise ValueError(
                f"{path.parent} holds a run with another config or other shards. Repeat that run, "
                "or choose a new folder."
            )
        component.from_bytes(file["component"].tobytes())
        for i, key in enumerate(_parameters(component)):
            if f"moments{i}" in file:
                optimizer.nr_update[key] = state["step"]
                for moments, values in zip(_moments(optimizer), file[f"moments{i}"]):
                    moments[key] = component.model.ops.asarray(values)
    for _ in range(state["step"]):
        optimizer.step_schedules()
    return state
