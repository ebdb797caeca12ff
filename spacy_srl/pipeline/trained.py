"""A component's model together with its labels: where they come from, and how they are stored.

A component's folder has `weights.msgpack` and, if the model splits sentences, `sentences.msgpack`.
A transformer's own files are in the folder `encoder`. As bytes, they are all one file.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any

import srsly
from spacy.util import registry
from thinc.api import Config, Model

from ..files import atomic_write
from ..layers.naming import renew
from ..pretrained import catalogue
from ..stages.stages import Stages
from ..vocabulary.inventory import Inventory
from . import weights
from .released import named_weights

WEIGHTS, SPLITTER = "weights.msgpack", "sentences.msgpack"


class Origin(Enum):
    """Where a model's weights have come from."""

    NOWHERE = auto()
    CATALOGUE = auto()  # and they are untouched
    RANDOM = auto()  # initialized, but not yet trained
    USER = auto()  # trained or loaded


class TrainedModel:
    """Holds a component's stages and inventory, and loads the catalogue's on first use.

    model: the stages, or settings that override those of the catalogue's model for `lang` and
        `size`. A model from the catalogue is saved with its config, so that it still opens when
        the catalogue has another.
    """

    def __init__(self, model: Model | Mapping[str, Any], *, lang: str, size: str) -> None:
        self.lang, self.size = lang, size
        self.origin = Origin.NOWHERE
        self._inventory: Inventory | None = None
        self._config: dict[str, Any] | None = None
        self.entry = catalogue.find_entry(lang, size)
        if isinstance(model, Model):
            self.stages, self._overrides = _checked(model), None
            self.entry = model.attrs.get("entry")
        else:
            self._overrides = dict(model)
            entry = self.entry or catalogue.Entry(catalogue.FALLBACK_LANGUAGE, size)
            self._build(Config().from_disk(entry.folder / catalogue.MODEL_CONFIG)["model"])

    def _build(self, config: dict[str, Any]) -> None:
        if self._overrides is not None and config != self._config:
            block = _merged(config, self._overrides)
            self.stages = _checked(registry.resolve({"model": block})["model"])
            self._config = config

    @property
    def config(self) -> dict[str, Any] | None:
        """The model's block, if it came from the catalogue and not from the pipeline's config."""
        return self._config and _merged(self._config, self._overrides or {})

    @property
    def has_weights(self) -> bool:
        """Whether it has weights, or will load them when they are needed."""
        return self._inventory is not None or self.entry is not None

    @property
    def inventory(self) -> Inventory:
        """What the model knows besides its weights."""
        if self._inventory is None:
            if self.entry is None:
                if self._overrides is not None:
                    catalogue.require_entry(self.lang, self.size)
                raise ValueError(
                    "This SRL component has no weights. Train it with `spacy train` or "
                    "`nlp.initialize`, or load a trained pipeline."
                )
            # A config of version 0.1.0 has a splitter without layout, like the one in its weights.
            has_layout = self.stages.sentences and self.stages.sentences.layout
            self.from_disk(
                self.entry.folder, splitter=self.entry.folder.parent if has_layout else None
            )
            self.origin = Origin.CATALOGUE
        assert self._inventory is not None
        return self._inventory

    @property
    def roles(self) -> list[str]:
        """The names of the roles. spaCy asks before it loads a pipeline, so this loads nothing."""
        if self._inventory is not None:
            return self._inventory.labels["role"].names[1:].tolist()
        return srsly.read_json(self.entry.folder / catalogue.LABELS) if self.entry else []

    @contextmanager
    def starting_anew(self, inventory: Inventory) -> Iterator[None]:
        """Take a new inventory for a block that initializes the layers. An error undoes both."""
        before = self._inventory, self.origin
        layers = weights.get_layers(self.stages) if self._inventory is not None else None
        self._inventory, self.origin = inventory, Origin.RANDOM
        try:
            yield
        except BaseException:
            self._inventory, self.origin = before
            if layers is not None:
                weights.set_layers(self.stages, layers, _everything)
            raise
        finally:
            _clear_gradients(self.stages)

    def take_bundled_splitter(self) -> None:
        """Give a new model its language's splitter, if there is one with the same layers."""
        file = catalogue.ROOT / self.lang / SPLITTER
        if self.stages.sentences is not None and file.is_file():
            with suppress(weights.Mismatch):
                weights.set_layers(self.stages, _read_splitter(file), _is_splitter)

    def _body(self, *, with_config: bool = True, **options: Any) -> dict[str, Any]:
        inventory = self.inventory.to_dict()
        layers = weights.get_layers(self.stages, **options)
        config = with_config and self._config and Config({"model": self._config}).to_str()
        return {"config": config, "inventory": inventory, "layers": layers}

    def to_bytes(self) -> bytes:
        """Return everything as one file, which is empty if there are no weights."""
        return weights.pack(self._body()) if self.has_weights else b""

    def to_disk(self, folder: Path, *, compress: bool = False, **options: Any) -> None:
        """Write the component's files. The options are `with_config` and those of `get_layers`."""
        files = {WEIGHTS: b""}
        if self.has_weights:
            body = self._body(**options)
            layers = body["layers"]
            if splitter := {path: layers.pop(path) for path in list(filter(_is_splitter, layers))}:
                files[SPLITTER] = weights.pack({"layers": splitter})
            for path, state in layers.items():
                for name, data in state.get("files", {}).items():
                    files[f"{path}/{name}"], state["files"][name] = data, None
            files[WEIGHTS] = weights.pack(body, compress=compress)
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(folder / name) as stream:
                stream.write(data)

    def from_bytes(self, data: bytes) -> Stages:
        """Load what `to_bytes` returned. The stages are new if it has another config."""
        if data or self.entry is not None:  # a component without weights stores nothing
            self._load(*weights.unpack(data, "these bytes"), "these bytes", {}, _everything)
        return self.stages

    def from_disk(
        self, folder: Path, *, splitter: Path | None = None, with_reranker: bool = True
    ) -> Stages:
        """Load a component's folder. The stages are new if it has another config.

        splitter: the folder of the splitter's file, if that is another.
        with_reranker: if false, the folder has this model but for the reranker.
        """
        file, splitter = folder / WEIGHTS, (splitter or folder) / SPLITTER
        if not file.is_file():
            raise ValueError(f"The SRL weights {file} are missing. Install or copy them again.")
        if not file.stat().st_size and self.entry is None:
            return self.stages
        version, body = weights.unpack(file.read_bytes(), str(file))
        for path, state in body.get("layers", {}).items():
            for name in state.get("files", ()):
                state["files"][name] = (folder / path / name).read_bytes()
        has_splitter = splitter.is_file() and self.stages.sentences is not None
        others = _read_splitter(splitter) if has_splitter else {}
        self._load(version, body, str(file), others, _everything if with_reranker else _is_local)
        return self.stages

    def _load(
        self,
        version: int,
        body: dict[str, Any],
        origin: str,
        others: weights.Layers,
        wanted: Callable[[str], bool],
    ) -> None:
        if body.get("config"):
            self._build(Config().from_str(body["config"])["model"])
        try:
            is_named = version > 1
            layers = (
                body["layers"] if is_named else named_weights(self.stages, body["model"], wanted)
            )
            layers.update(others)
            weights.set_layers(self.stages, layers, wanted)
        except weights.Mismatch as error:
            raise ValueError(
                f"The SRL weights in {origin} do not fit the `model` block of the config "
                f"({error}). Restore the config that they were trained with, or train this one."
            ) from None
        _clear_gradients(self.stages)
        self._inventory, self.origin = Inventory(body["inventory"]), Origin.USER


def _checked(model: Model) -> Stages:
    if not isinstance(model, Stages):
        raise ValueError("The model of an SRL component must be built by spacy_srl.Stages.v1.")
    return model


def _read_splitter(file: Path) -> weights.Layers:
    return weights.unpack(file.read_bytes(), str(file))[1]["layers"]


def _clear_gradients(model: Model) -> None:
    """Those of earlier weights may have other shapes."""
    for layer in model.walk():
        if any(map(layer.has_grad, layer.param_names)):
            renew(layer)


def _merged(block: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(block)
    for key, value in overrides.items():
        is_block = isinstance(value, dict) and isinstance(block.get(key), dict)
        merged[key] = _merged(block[key], value) if is_block else value
    return merged


def _everything(path: str) -> bool:
    return True


def _is_local(path: str) -> bool:
    return path.partition("/")[0] != "reranker"


def _is_splitter(path: str) -> bool:
    return path.partition("/")[0] == "sentences"
