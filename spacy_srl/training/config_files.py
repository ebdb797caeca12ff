"""Finds the training configs that come with the package, and has what they all refer to."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..pretrained import catalogue

# A wheel has the repository's configs/ in this package. In a clone they are read where they are.
_PACKAGED = Path(__file__).with_name("configs")
_FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "configs"


def config_files() -> dict[str, Path]:
    """Return every config by name. Those of the catalogue's models are named like "en-small"."""
    found = {path.stem: path for path in sorted(_FOLDER.glob("*.cfg"))}
    for entry in catalogue.entries():
        found[f"{entry.lang}-{entry.size}"] = entry.folder / "training.cfg"
    return {name: path for name, path in found.items() if path.is_file()}


def make_language_tokenizer() -> Callable[[Language], Any]:
    """Make the default tokenizer of the pipeline's language, so that `--nlp.lang` changes it."""

    def create(nlp: Language) -> Any:
        block = nlp.default_config["nlp"]["tokenizer"]
        return registry.resolve({"tokenizer": block})["tokenizer"](nlp)

    return create


def spell_out_optimizer(nlp: Language) -> Language:
    """Fill in the optimizer's variables, which `nlp.create_optimizer` cannot do."""
    nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
    return nlp


def make_optimizer_speller() -> Callable[[Language], Language]:
    """Make the `before_init` callback that a schedule over `training.max_steps` needs."""
    return spell_out_optimizer
