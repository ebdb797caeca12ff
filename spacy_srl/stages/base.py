"""What every stage is: layers, a loss and a decoder."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from thinc.api import Model

from ..batch.batch import Batch
from ..kernels.arrays import Array
from ..layers.naming import children

InT = TypeVar("InT")
OutT = TypeVar("OutT")
# Named losses. They stay on the device, since reading one makes the GPU's caller wait.
Losses = dict[str, Array]


class Stage(Model, Generic[InT, OutT]):
    """One step of labelling, which takes a batch or pairs and returns them with more known.

    Its layers and settings are plain attributes. The settings come from the config alone.
    """

    def __init__(self, name: str, **layers: Model | None) -> None:
        super().__init__(name, _forward, **children(**layers))

    def prepare(self, X: InT, gold: Batch) -> OutT:
        """Initialize the layers on a sample, and return the next stage's sample."""
        raise NotImplementedError

    def predict(self, X: InT) -> OutT:
        """Return the input with this stage's predictions."""
        raise NotImplementedError

    def learn(self, X: InT, gold: Batch) -> tuple[InT, Losses]:
        """Add gradients to the layers and to the input's vectors.

        Returns what the next stage learns from, and the losses.
        """
        raise NotImplementedError


def _forward(model: Model, X: Any, is_train: bool) -> tuple[Any, Callable]:
    raise NotImplementedError(f"The stage {model.name!r} is run by its `predict` and `learn`.")
