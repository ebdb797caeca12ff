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
    split_sentences: bool | None = None,
    lang: str | None = None,
    size: str | None = None,
    encoder: str | None = None,
) -> Language:
    """Load a pipeline that labels roles, adding `srl` to one that does not, such as en_core_web_sm.

    The options are the component's, and one that is None stays as the pipeline has it. `lang`,
    `size` and `encoder` choose the bundled model, so they cannot go with a pipeline's own.
    """
    if model is None:
        lang = lang or catalogue.FALLBACK_LANGUAGE
        catalogue.require_entry(lang, size or catalogue.DEFAULT_SIZE)
    nlp = spacy.blank(lang or "") if model is None else spacy.load(model)
    if lang not in (None, nlp.lang):
        raise ValueError(f"{model} is for the language {nlp.lang!r}, not {lang!r}.")
    bundled = {key: value for key, value in (("size", size), ("encoder", encoder)) if value}
    if not srl_components(nlp):
        nlp.add_pipe("srl", config=bundled)
    elif bundled:
        raise ValueError(f"{model} has SRL weights of its own, so no {min(bundled)} can be chosen.")
    options = {
        "kinds": kinds and tuple(kinds),
        "predicates": predicates,
        "threshold": threshold,
        "split_sentences": split_sentences,
    }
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
    """Return the pipeline's active components that belong to this package."""
    return [pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory in _FACTORIES]


def model_folder(model: str | None) -> Path:
    """Return where a pipeline's files lie, without loading it."""
    if model is None:
        return catalogue.ROOT
    if spacy.util.is_package(model):
        return spacy.util.get_package_path(model)
    if not Path(model, "config.cfg").is_file():
        raise FileNotFoundError(
            f"--model {model} is neither an installed pipeline nor a pipeline's folder."
        )
    return Path(model)
