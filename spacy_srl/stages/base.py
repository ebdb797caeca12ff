"""What every stage is."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from thinc.api import Model, Optimizer

from ..batch.batch import Batch
from ..kernels.arrays import Array

# Named losses. They stay on the device, since reading one makes the GPU's caller wait.
Losses = dict[str, Array]


class Stage(Model):
    """A model, a loss and a decoder over a batch. The layers are its children, by name.

    Options are plain attributes: they come from the config, never from stored weights.
    """

    def __init__(self, name: str, layers: Mapping[str, Model | None]) -> None:
        given = {key: layer for key, layer in layers.items() if layer is not None}
        super().__init__(name, _forward, layers=list(given.values()), refs={**given})

    def layer(self, name: str) -> Any:
        """The child of that name, or None."""
        return self.get_ref(name) if self.has_ref(name) else None

    def prepare(self, batch: Batch, gold: Batch) -> None:
        """Initialize the layers, and fill in the sample batch for the next stage."""
        raise NotImplementedError

    def annotate(self, batch: Batch) -> None:
        """Fill in this stage's part of the batch."""
        raise NotImplementedError

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        """Add gradients to the layers and to `batch.vectors`; leave the next stage its input."""
        raise NotImplementedError

    def finish_update(self, optimizer: Optimizer) -> None:
        """A layer's `rate_scale` attribute multiplies its learning rate and its children's."""
        scaled = [node for node in self.walk() if "rate_scale" in node.attrs]
        scales = {child.id: node.attrs["rate_scale"] for node in scaled for child in node.walk()}

        def step(key: tuple[int, str], weights: Array, gradient: Array) -> tuple[Array, Array]:
            return optimizer(key, weights, gradient, lr_scale=scales.get(key[0], 1.0))

        super().finish_update(cast(Optimizer, step) if scales else optimizer)


def _forward(model: Any, batch: Batch, is_train: bool) -> tuple[Batch, Callable]:
    model.annotate(batch)
    return batch, lambda gradient: gradient
