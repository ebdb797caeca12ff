"""Loading the bundled pipeline or a named one, with run-time options."""

from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from ..pretrained import catalogue

_FACTORIES = (
    "srl",
    "srl_predicates",
    "srl_identifier",
    "srl_labeler",
    "srl_reranker",
    "srl_ensemble",
)


def load_pipeline(
    model: str | Path | None = None,
    *,
    kinds: Sequence[str] | None = None,
    predicates: str | None = None,
    threshold: float | None = None,
) -> Language:
    """A pipeline that labels roles. One that does not, such as en_core_web_sm, gets `srl` added.

    An option that is None stays as the pipeline has it.
    """
    nlp = spacy.blank("en") if model is None else spacy.load(model)
    if not srl_components(nlp):
        nlp.add_pipe("srl")
    options = {"kinds": kinds and tuple(kinds), "predicates": predicates, "threshold": threshold}
    for name, value in options.items():
        if value is None:
            continue
        having = [component for component in srl_components(nlp) if hasattr(component, name)]
        if not having and name == "threshold":
            raise ValueError(f"The components of {model} have no threshold.")
        for component in having:
            setattr(component, name, value)
    return nlp


def srl_components(nlp: Language) -> list[object]:
    return [pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory in _FACTORIES]


def model_folder(model: str | None) -> Path:
    """Where a pipeline's files lie, found without loading it."""
    if model is None:
        return catalogue.ROOT
    if spacy.util.is_package(model):
        return spacy.util.get_package_path(model)
    if not Path(model, "config.cfg").is_file():
        raise FileNotFoundError(
            f"--model {model} is neither an installed pipeline nor a pipeline's folder."
        )
    return Path(model)
