"""Two registered functions that the configs of pipelines trained by version 0.1.0 name."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from spacy.language import Language


def make_step_recorder(offset: int) -> Callable[[Language, dict[str, Any]], None]:
    """Make a `before_update` callback that counts the updates in the pipeline's meta."""

    def record(nlp: Language, info: dict[str, Any]) -> None:
        nlp.meta["srl_steps"] = offset + info["step"] + 1

    return record


def resumed(schedule: Iterable[float], offset: int) -> Iterator[float]:
    """Return a schedule without its first `offset` steps."""
    return islice(schedule, offset, None)
