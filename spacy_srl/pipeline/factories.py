"""The factories. Every `spacy.blank` imports this module, so the components load on first use."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from thinc.api import Config, Model

from ..pretrained.catalogue import DEFAULT_SIZE

DEFAULT_KINDS = ["verb", "noun", "adjective"]
SCORER = {"@scorers": "spacy_srl.Scorer.v1"}
ASSIGNS = ["doc._.srl_frames", "span._.srl_frames", "token._.srl_frame", "token._.srl_roles"]
PARSE = ["token.dep", "token.head"]
_MODELS = Config().from_disk(Path(__file__).with_name("defaults.cfg"))
_FINDER = {"kinds": DEFAULT_KINDS, "predicates": "detect", "threshold": 0.0, "scorer": SCORER}


@Language.factory(
    "srl",
    assigns=ASSIGNS,
    default_config={
        "model": {},
        "size": DEFAULT_SIZE,
        "encoder": None,
        "split_sentences": True,
        "eight_bits": True,
        **_FINDER,
    },
    default_score_weights={
        "srl_predicate_f": 0.0,
        "srl_sense_acc": 0.1,
        "srl_head_f": 0.0,
        "srl_span_f": 0.9,
    },
)
def make_srl(
    nlp: Language,
    name: str,
    model: Model | dict[str, Any],
    size: str,
    encoder: str | None,
    split_sentences: bool,
    eight_bits: bool,
    kinds: list[str],
    predicates: str,
    threshold: float,
    scorer: Callable | None,
) -> Any:
    """Make the component that runs all stages.

    `model` is a model of stages, or settings that override those of the bundled one for the
    pipeline's language and this `size`. `encoder` is a folder with a copy of that model's
    transformer, in place of the download. See `FrameFinder` for the other options.
    """
    from .component import SemanticRoleLabeler

    if encoder is not None:
        if not isinstance(model, dict) or size == DEFAULT_SIZE:
            raise ValueError('`encoder` is the folder of the transformer for size = "large".')
        model = model | {"encoder": model.get("encoder", {}) | {"name": encoder}}
    return SemanticRoleLabeler(
        nlp,
        model,
        name,
        size=size,
        split_sentences=split_sentences,
        eight_bits=eight_bits,
        kinds=kinds,
        predicates=predicates,
        threshold=threshold,
        scorer=scorer,
    )


@Language.factory(
    "srl_predicates",
    requires=PARSE,
    assigns=ASSIGNS,
    default_config={"model": _MODELS["predicates"], **_FINDER},
    default_score_weights={"srl_predicate_f": 0.5, "srl_sense_acc": 0.5},
)
def make_predicates(
    nlp: Language,
    name: str,
    model: Model,
    kinds: list[str],
    predicates: str,
    threshold: float,
    scorer: Callable | None,
) -> Any:
    """Make the component that finds predicates and their senses on a parsed Doc."""
    from .separate import PredicateFinder

    options: dict[str, Any] = {"kinds": kinds, "predicates": predicates, "threshold": threshold}
    return PredicateFinder(nlp, model, name, **options, scorer=scorer)


@Language.factory(
    "srl_identifier",
    requires=PARSE,
    assigns=ASSIGNS,
    default_config={"model": _MODELS["identifier"], "given": False, "scorer": SCORER},
    default_score_weights={"srl_unlabeled_f": 1.0},
)
def make_identifier(
    nlp: Language, name: str, model: Model, given: bool, scorer: Callable | None
) -> Any:
    """Make the component that finds the arguments of a Doc's predicates, without their roles."""
    from .separate import ArgumentIdentifier

    return ArgumentIdentifier(nlp, model, name, given=given, scorer=scorer)


@Language.factory(
    "srl_labeler",
    requires=PARSE,
    assigns=ASSIGNS,
    default_config={
        "model": _MODELS["labeler"],
        "given": False,
        "threshold": 0.0,
        "hand_over": True,
        "scorer": SCORER,
    },
    default_score_weights={"srl_head_f": 1.0},
)
def make_labeler(
    nlp: Language,
    name: str,
    model: Model,
    given: bool,
    threshold: float,
    hand_over: bool,
    scorer: Callable | None,
) -> Any:
    """Make the component that gives arguments their roles."""
    from .separate import ArgumentLabeler

    return ArgumentLabeler(
        nlp, model, name, given=given, threshold=threshold, hand_over=hand_over, scorer=scorer
    )


@Language.factory(
    "srl_reranker",
    requires=PARSE,
    assigns=ASSIGNS,
    default_config={"model": _MODELS["reranker"], "threshold": 0.0, "scorer": SCORER},
    default_score_weights={"srl_head_f": 1.0},
)
def make_reranker(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Any:
    """Make the component that chooses among a labeler's likeliest frames."""
    from .separate import FrameReranker

    return FrameReranker(nlp, model, name, given=False, threshold=threshold, scorer=scorer)


@Language.factory(
    "srl_ensemble",
    requires=PARSE,
    assigns=ASSIGNS,
    default_config={"min_score": 0.3, "scorer": SCORER},
    default_score_weights={"srl_head_f": 1.0},
)
def make_ensemble(nlp: Language, name: str, min_score: float, scorer: Callable | None) -> Any:
    """Make the component that averages several trained pipelines."""
    from .ensemble import Ensemble

    return Ensemble(name, min_score, scorer)
