"""`spacy train`, made resumable.

`spacy train` saves neither its step nor its optimizer, and clears its folder when it starts. So
each attempt gets a folder of its own, sources its components from the last whole checkpoint, and
skips that many steps of the schedule. Adam's moments start again from zero.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.cli.train import train as spacy_train
from spacy.language import DEFAULT_CONFIG, Language
from thinc.api import Config

from ..corpora.shards import digest_inputs, digest_path
from ..formats.input_file import InputFile

_STEPS = "srl_steps"


def make_step_recorder(offset: int) -> Callable[[Language, dict[str, Any]], None]:
    """A `before_update` callback: a checkpoint's meta then says how many updates it has had."""

    def record(nlp: Language, info: dict[str, Any]) -> None:
        nlp.meta[_STEPS] = offset + info["step"] + 1

    return record


def resumed(schedule: Iterable[float], offset: int) -> Iterator[float]:
    """Return a schedule without its first `offset` steps, for a run that continues another."""
    return islice(schedule, offset, None)


def train(config: Config, output: Path, gpu_id: int = -1) -> None:
    """Train into `output`, and leave the best pipeline of all attempts as `output/model-best`."""
    settings = DEFAULT_CONFIG.merge(config).interpolate()
    folder = output / f"run-{_fingerprint(settings)}"
    finished = folder / "finished"
    if not finished.exists():
        attempts = sorted(folder.glob("attempt-*"))
        checkpoints = [
            a / name for a in reversed(attempts) for name in ("model-last", "model-best")
        ]
        last = next(filter(_is_whole, checkpoints), None)
        steps = _meta(last)[_STEPS] if last else 0
        if not 0 < settings["training"]["max_steps"] <= steps:
            attempt = folder / f"attempt-{len(attempts):03d}"
            attempt.mkdir(parents=True)
            _continued(config, settings, last, steps).to_disk(
                attempt / "config.cfg", interpolate=False
            )
            spacy_train(attempt / "config.cfg", attempt, use_gpu=gpu_id)
        finished.touch()

    saved = sorted(folder.glob("attempt-*/model-*"))
    # Only an attempt that was interrupted can have left a checkpoint half written.
    whole = [path for path in saved if path.parent == saved[-1].parent or _is_whole(path)]
    shutil.rmtree(output / "model-best", ignore_errors=True)
    shutil.copytree(max(whole, key=dev_score), output / "model-best")


def dev_score(path: Path) -> float:
    """A saved pipeline's dev scores, weighted as in its config."""
    weights = spacy.util.load_config(path / "config.cfg")["training"]["score_weights"]
    scores = _meta(path)["performance"]
    return sum(weight * (scores.get(name) or 0) for name, weight in weights.items() if weight)


def _fingerprint(settings: Config) -> str:
    """Another config or other data is another run."""
    total = sha256(settings.to_str().encode())
    for path in (Path(value) for value in settings["paths"].values() if isinstance(value, str)):
        if path.is_dir():
            total.update(digest_path(path).encode())
        elif path.is_file():
            total.update(digest_inputs([InputFile("", path, "")]).encode())
    return total.hexdigest()[:10]


def _meta(path: Path) -> dict[str, Any]:
    return srsly.read_json(path / "meta.json")


def _is_whole(path: Path) -> bool:
    try:
        spacy.load(path)
    except (OSError, ValueError, KeyError):
        return False
    return True


def _continued(config: Config, settings: Config, last: Path | None, steps: int) -> Config:
    config = config.copy()
    training, resolved = config.setdefault("training", {}), settings["training"]
    training["before_update"] = {"@callbacks": "spacy_srl.RecordStep.v1", "offset": steps}
    if last is None:
        return config
    print(f"Resuming after step {steps}, from {last}")
    config["components"] = {name: {"source": str(last)} for name in settings["nlp"]["pipeline"]}
    config.setdefault("initialize", {})["components"] = {}
    training["seed"] = resolved["seed"] + steps
    training["max_steps"] = max(0, resolved["max_steps"] - steps)
    training["optimizer"] = optimizer = dict(resolved["optimizer"])
    if isinstance(schedule := optimizer["learn_rate"], dict):
        optimizer["learn_rate"] = {
            "@schedules": "spacy_srl.Resumed.v1",
            "schedule": schedule,
            "offset": steps,
        }
    return config
