"""Puts a trained pipeline's `srl` into the catalogue, or only its splitter.

python -m spacy_srl.training.bundle PIPELINE [SIZE [float16|int8]]
python -m spacy_srl.training.bundle PIPELINE splitter
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
import srsly
from thinc.api import Config

from ..pipeline.trained import SPLITTER, WEIGHTS
from ..pretrained import catalogue


def bundle(
    pipeline: str | Path, size: str = catalogue.DEFAULT_SIZE, precision: str = "float16"
) -> None:
    """Write the model's config, weights and roles into its folder in the catalogue.

    A transformer is stored as its adapters alone. All sizes of a language share one splitter,
    which only the language's first model or the size "splitter" writes.
    """
    nlp = spacy.load(pipeline)
    component: Any = nlp.get_pipe("srl")
    with TemporaryDirectory() as scratch:
        component.trained.to_disk(
            Path(scratch),
            precision=precision,
            compress=precision == "int8",
            whole=False,
            with_config=False,
        )
        files = {path.name: path.read_bytes() for path in Path(scratch).iterdir()}
    folder = catalogue.Entry(nlp.lang or "", size).folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    if SPLITTER in files and (size == "splitter" or not (folder.parent / SPLITTER).exists()):
        (folder.parent / SPLITTER).write_bytes(files[SPLITTER])
    if size == "splitter":
        return
    folder.mkdir(exist_ok=True)
    (folder / WEIGHTS).write_bytes(files[WEIGHTS])
    model = component.trained.config or nlp.config.interpolate()["components"]["srl"]["model"]
    Config({"model": model}).to_disk(folder / catalogue.MODEL_CONFIG)
    srsly.write_json(folder / catalogue.LABELS, component.labels)


if __name__ == "__main__":
    bundle(*sys.argv[1:])
