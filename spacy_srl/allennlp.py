"""A stand-in for AllenNLP's semantic role labeling predictor."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from .export.allennlp import KINDS, MAX_WORDS, Output, to_allennlp
from .formats.tokenizing import tokenize
from .pipeline.loading import load_pipeline


class Predictor:
    """The methods and output of AllenNLP's predictor. `model` is a pipeline's name or folder."""

    def __init__(self, model: str | Path | None = None) -> None:
        self.nlp = load_pipeline(model, kinds=KINDS, predicates="detect")

    def predict(self, sentence: str) -> Output:
        return self.predict_batch_json([{"sentence": sentence}])[0]

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Output:
        if isinstance(tokenized_sentence, str):
            raise TypeError("predict_tokenized takes a list of words. For a string, use predict.")
        words = [word for word in tokenized_sentence if word.strip()]
        return self._predict([Doc(self.nlp.vocab, words=words)])[0]

    def predict_json(self, inputs: dict[str, Any]) -> Output:
        return self.predict(inputs["sentence"])

    def predict_batch_json(self, inputs: Iterable[dict[str, Any]]) -> list[Output]:
        return self._predict([tokenize(self.nlp, item["sentence"]) for item in inputs])

    def _predict(self, docs: list[Doc]) -> list[Output]:
        for doc in docs:
            if len(doc) > MAX_WORDS:
                raise ValueError(
                    f"A sentence has {len(doc):,} tokens, and this format holds {MAX_WORDS:,}. "
                    "Pass one sentence at a time, or read doc._.srl_frames, which has no limit."
                )
        return [to_allennlp(doc) for doc in self.nlp.pipe(docs)]
