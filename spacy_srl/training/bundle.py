"""Make a pipeline's `srl` the bundled model: python -m spacy_srl.training.bundle PIPELINE"""

import sys
from pathlib import Path
from typing import Any

import spacy
import srsly
from thinc.api import Config

from ..pipeline import weights
from ..pipeline.factories import BUNDLED


def bundle(pipeline: str | Path, target: Path = BUNDLED) -> None:
    nlp = spacy.load(pipeline)
    component: Any = nlp.get_pipe("srl")
    model = nlp.config.interpolate()["components"]["srl"]["model"]
    Config({"model": model | {"@architectures": "spacy_srl.English.v1"}}).to_disk(
        target / "model.cfg"
    )
    srsly.write_json(target / "labels.json", component.labels)
    stored = weights.dump(component.model, component.inventory, half=True)
    (target / weights.FILE_NAME).write_bytes(stored)


if __name__ == "__main__":
    bundle(sys.argv[1])
