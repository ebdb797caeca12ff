"""A stand-in for AllenNLP's semantic role labeling predictor."""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc, Span
from thinc.api import get_current_ops, set_current_ops

from .export.allennlp import Output, describe_tags, to_allennlp
from .formats.tokenizing import tokenize
from .frames.records import KINDS
from .frames.text import set_sentence_starts
from .pipeline.loading import load_pipeline

# Each verb has a tag for every word, so an object grows with the square of its length.
_MAX_WORDS = 5_000
# The names of AllenNLP's published models that give role tags.
_ARCHIVE = re.compile("structured-prediction-srl|bert-base-srl|srl-model|openie-model")
_LOGGER = logging.getLogger(__name__)


class Predictor:
    """Labels one sentence at a time, with the methods and output of AllenNLP's predictor.

    model: A pipeline's name or folder, or None for the bundled model.
    cuda_device: The GPU to use, or -1 for the CPU. Other pipelines are not moved.
    """

    def __init__(self, model: str | Path | None = None, *, cuda_device: int = -1) -> None:
        ops = get_current_ops()
        try:
            if cuda_device >= 0:
                spacy.require_gpu(cuda_device)
            self.nlp = load_pipeline(model, kinds=KINDS, predicates="detect")
        finally:
            set_current_ops(ops)

    @classmethod
    def from_path(
        cls,
        archive_path: str | Path,
        predictor_name: str | None = None,
        cuda_device: int = -1,
        dataset_reader_to_load: str = "validation",
        frozen: bool = True,
        import_plugins: bool = True,
        overrides: str | dict[str, Any] = "",
        **kwargs: Any,
    ) -> "Predictor":
        """Load a spaCy pipeline, or the bundled model in place of one of AllenNLP's own archives.

        Nothing is downloaded. The arguments are AllenNLP's, in its order, and only `archive_path`
        and `cuda_device` have an effect.
        """
        path = str(archive_path)
        if Path(path, "config.cfg").is_file() or (path and spacy.util.is_package(path)):
            return cls(path, cuda_device=cuda_device)
        name = Path(path).name
        if not _ARCHIVE.search(name):
            raise ValueError(
                f"{path!r} is neither a spaCy pipeline nor the name of one of AllenNLP's role "
                "labelers. AllenNLP's weights cannot be read: for the bundled model, call "
                "Predictor()."
            )
        _LOGGER.warning("spacy_srl uses its bundled model in place of %s.", name)
        return cls(cuda_device=cuda_device)

    def predict(self, sentence: str) -> Output:
        """Return the sentence's `words`, and under `verbs` the tags of each verb."""
        return self.predict_batch_json([{"sentence": sentence}])[0]

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Output:
        """Label a list of words. Each gets a tag, even a blank one."""
        if isinstance(tokenized_sentence, str | Doc | Span):
            raise TypeError("predict_tokenized takes a list of words. For a string, use predict.")
        doc = Doc(self.nlp.vocab, words=[word for word in tokenized_sentence if word.strip()])
        return to_allennlp(self.nlp(_as_one_sentence(doc)), words=tokenized_sentence)

    def predict_json(self, inputs: dict[str, Any]) -> Output:
        """Label `inputs["sentence"]`."""
        return self.predict(inputs["sentence"])

    def predict_batch_json(self, inputs: Iterable[dict[str, Any]]) -> list[Output]:
        """Label many `{"sentence": ...}` objects, which is faster than one at a time."""
        docs = [_as_one_sentence(tokenize(self.nlp, item["sentence"])) for item in inputs]
        return [to_allennlp(doc) for doc in self.nlp.pipe(docs)]

    def load_line(self, line: str) -> dict[str, Any]:
        """Return the input on a line of JSON."""
        return json.loads(line)

    def dump_line(self, outputs: Output) -> str:
        """Return an output as a line of JSON."""
        return json.dumps(outputs) + "\n"

    make_srl_string = staticmethod(describe_tags)


# Its name in allennlp_models, which clients such as relatio import.
SemanticRoleLabelerPredictor = Predictor


def _as_one_sentence(doc: Doc) -> Doc:
    if len(doc) > _MAX_WORDS:
        raise ValueError(
            f"A sentence has {len(doc):,} tokens, and this format holds {_MAX_WORDS:,}. "
            "Pass one sentence at a time, or read doc._.srl_frames, which has no limit."
        )
    set_sentence_starts(doc, [0] if len(doc) else [])
    return doc
