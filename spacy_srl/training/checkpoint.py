"""A pipeline and its optimizer in one file, from which training goes on as if it had not stopped.

The file is an .npz archive. Layers are named by their place, so it needs the same config.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from thinc.api import Model, Optimizer, get_current_ops

from ..files import atomic_write
from ..kernels.functions import to_host
from ..stages.stages import Stages

_TABLES = ("mom1", "mom2", "averages")


def save_checkpoint(path: Path, nlp: Language, optimizer: Optimizer, state: dict[str, Any]) -> None:
    """Write the pipeline, the optimizer's moments and `state`, which is JSON data."""
    parts = _parts(nlp)
    place = {part.id: i for i, part in enumerate(parts)}
    arrays: dict[str, Any] = {
        f"{table} {place[owner]} {name}": to_host(values)
        for table in _TABLES
        for (owner, name), values in (getattr(optimizer, table) or {}).items()
    }
    for i, part in enumerate(parts):
        if hasattr(part, "get_moments"):
            arrays |= {f"own {i} {name}": values for name, values in part.get_moments().items()}
    header = {
        "state": state,
        "updates": [(place[owner], name, n) for (owner, name), n in optimizer.nr_update.items()],
        "held_out": [part.held_out.updates for part in parts if isinstance(part, Stages)],
    }
    pipeline = np.frombuffer(nlp.to_bytes(exclude=["config.cfg"]), dtype=np.uint8)
    with atomic_write(path) as stream:
        np.savez(stream, header=json.dumps(header), pipeline=pipeline, **arrays)


def load_checkpoint(path: Path, nlp: Language, optimizer: Optimizer) -> dict[str, Any]:
    """Load a checkpoint into a new pipeline and optimizer, and return its state."""
    with np.load(path) as file:
        header = json.loads(str(file["header"]))
        nlp.from_bytes(file["pipeline"].tobytes(), exclude=["config.cfg"])
        parts, own = _parts(nlp), dict[int, dict[str, np.ndarray]]()
        for key in set(file.files) - {"header", "pipeline"}:
            table, place, name = key.split(" ", 2)
            if table == "own":
                own.setdefault(int(place), {})[name] = file[key]
            else:
                values = get_current_ops().asarray(file[key])
                getattr(optimizer, table)[parts[int(place)].id, name] = values
    for i, moments in own.items():
        parts[i].set_moments(moments)
    optimizer.nr_update.update({(parts[i].id, name): n for i, name, n in header["updates"]})
    for stages, updates in zip((p for p in parts if isinstance(p, Stages)), header["held_out"]):
        stages.held_out.updates = updates
    return header["state"]


def _parts(nlp: Language) -> list[Any]:
    """Return all layers, and their shims, in a fixed order."""
    models = (getattr(component, "model", None) for _, component in nlp.pipeline)
    layers = (layer for model in models if isinstance(model, Model) for layer in model.walk())
    return [part for layer in layers for part in (layer, *layer.shims)]
