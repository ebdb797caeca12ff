"""Makes a pipeline's `srl` a model of the catalogue.

python -m spacy_srl.training.bundle PIPELINE [SIZE] [float16|int8]
"""

import sys
from pathlib import Path
from typing import Any

import spacy
import srsly
from thinc.api import Config

from ..pipeline.trained import SPLITTER
from ..pretrained import catalogue


def bundle(
    pipeline: str | Path, size: str = catalogue.DEFAULT_SIZE, precision: str = "float16"
) -> None:
    """Write the model's config, weights and roles into the catalogue's folder for its language.

    A transformer is stored as its adapters alone. A language's first model brings its splitter.
    """
    nlp = spacy.load(pipeline)
    component: Any = nlp.get_pipe("srl")
    folder = catalogue.Entry(nlp.lang or "", size).folder
    component.trained.to_disk(folder, precision=precision, whole=False, with_config=False)
    if (folder / SPLITTER).exists():
        shared = folder.parent / SPLITTER
        if not shared.exists():
            shared.write_bytes((folder / SPLITTER).read_bytes())
        (folder / SPLITTER).unlink()
    model = component.trained.config or nlp.config.interpolate()["components"]["srl"]["model"]
    Config({"model": model}).to_disk(folder / catalogue.MODEL_CONFIG)
    srsly.write_json(folder / catalogue.LABELS, component.labels)


if __name__ == "__main__":
    bundle(*sys.argv[1:])
