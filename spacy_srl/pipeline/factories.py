"""The factories. Every `spacy.blank` imports this module, so the components load on first use."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from thinc.api import Config, Model

BUNDLED = Path(__file__).parent.parent / "pretrained" / "en"
DEFAULT_KINDS = ["verb", "noun", "adjective"]
SCORER = {"@scorers": "spacy_srl.Scorer.v1"}


@Language.factory(
    "srl",
    assigns=["doc._.srl_frames", "span._.srl_frames", "token._.srl_frame", "token._.srl_roles"],
    default_config={
        "model": Config().from_disk(BUNDLED / "model.cfg", interpolate=False)["model"],
        "kinds": DEFAULT_KINDS,
        "predicates": "detect",
        "threshold": 0.0,
        "scorer": SCORER,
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
    model: Model,
    kinds: list[str],
    predicates: str,
    threshold: float,
    scorer: Callable | None,
) -> Any:
    from .component import SemanticRoleLabeler

    return SemanticRoleLabeler(
        nlp.vocab,
        model,
        name,
        kinds=kinds,
        predicates=predicates,
        threshold=threshold,
        scorer=scorer,
    )
