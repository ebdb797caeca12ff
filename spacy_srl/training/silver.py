"""Model-labelled text for distillation: a teacher's batches, stored as arrays.

A shard is a compressed .npz file. Positions are stored relative to their token or predicate,
and strings as numbers in a table, which makes it about six bytes a word. The arguments are the
teacher's alternatives, with their probabilities. Format 1 has only those that it chose.
"""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
from spacy.strings import StringStore

from ..batch.batch import ALL_COVERED, Arguments, Batch, Predicates
from ..corpora.shards import MANIFEST
from ..kernels.arrays import objects, ragged
from ..vocabulary.inventory import COLUMNS, Inventory

FORMAT_VERSION = 2
_SCORE_STEPS = 100
SUFFIX = ".npz"


def shard_bytes(batch: Batch) -> bytes:
    """Return a labelled batch as a shard's file."""
    file = io.BytesIO()
    arrays: dict[str, Any] = _shard_arrays(batch)
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def _shard_arrays(batch: Batch) -> dict[str, np.ndarray]:
    names: dict[str, list[str]] = {}
    arrays = {}
    predicates, args = batch.predicates, batch.arguments
    for name, values in {"roleset": predicates.roleset, "role": args.role}.items():
        found, arrays[name] = np.unique(values.astype(str), return_inverse=True)
        names[name] = found.tolist()
    for name in ("ORTH", *COLUMNS):
        found, arrays[name] = np.unique(batch.columns[name], return_inverse=True)
        names[name] = [
            batch.strings[key] if name == "ORTH" else batch.label_name(name, key)
            for key in found.tolist()
        ]
    arrays |= {
        "lengths": batch.lengths,
        "heads": batch.heads - np.arange(len(batch)),
        "gaps": np.diff(predicates.token, prepend=0),
        "counts": np.bincount(args.predicate, minlength=len(predicates)),
        "head": args.head - predicates.token[args.predicate],
        "start": args.head - args.start,
        "end": args.end - args.head,
        "score": np.rint(args.score * _SCORE_STEPS).astype(np.int64),
    }
    arrays = {name: values.astype(_smallest_type(values)) for name, values in arrays.items()}
    header = json.dumps({"format": FORMAT_VERSION, "names": names})
    return arrays | {"header": np.frombuffer(header.encode(), dtype=np.uint8)}


def _smallest_type(values: np.ndarray) -> np.dtype:
    return np.result_type(*map(np.min_scalar_type, (values.min(initial=0), values.max(initial=0))))


def shard_paths(folder: Path) -> list[Path]:
    """Return the shards that hold words. Raises a ValueError unless `teach` has finished them."""
    advice = "Run `spacy srl teach` until it ends without an error."
    if not (folder / MANIFEST).is_file():
        raise ValueError(f"{folder} holds no shards. {advice}")
    manifest = json.loads((folder / MANIFEST).read_bytes())
    paths = sorted(folder.glob(f"*{SUFFIX}"))
    if not manifest["complete"] or len(paths) != manifest["shards"]:
        raise ValueError(f"The shards in {folder} are not complete. {advice}")
    if not (paths := [path for path in paths if path.stat().st_size]):
        raise ValueError(f"The shards in {folder} hold no words.")
    return paths


def read_shard(path: Path, strings: StringStore, inventory: Inventory) -> Batch:
    """Return a shard as a gold batch."""
    with np.load(path) as file:
        header = json.loads(file["header"].tobytes())
        if header["format"] not in range(1, FORMAT_VERSION + 1):
            raise ValueError(f"{path} has format {header['format']}. Upgrade spacy_srl to read it.")
        stored = {name: file[name].astype(np.int64) for name in file.files if name != "header"}
    names = header["names"]
    columns = {
        name: np.array([strings.add(text) for text in names[name]], dtype=np.uint64)[stored[name]]
        for name in ("ORTH", *COLUMNS)
    }
    size = len(stored["heads"])
    columns |= {
        "LEMMA": np.zeros(size, dtype=np.uint64),
        "covered": np.full(size, ALL_COVERED, dtype=np.int8),
    }
    predicates = Predicates.at(stored["gaps"].cumsum())
    predicates.roleset = objects(names["roleset"])[stored["roleset"]]
    predicate = ragged(0, stored["counts"])[0]
    head = stored["head"] + predicates.token[predicate]
    roles, start, end = objects(names["role"])[stored["role"]], stored["start"], stored["end"]
    score = stored["score"] / _SCORE_STEPS if "score" in stored else np.ones(len(head))
    arguments = Arguments(predicate, roles, head - start, head + end, head, score)
    heads = stored["heads"] + np.arange(size)
    return Batch(strings, inventory, columns, stored["lengths"], heads, predicates, arguments)
