"""A stand-in for AllenNLP's semantic role labeling predictor."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from .export.layout import Layout, marked_spans, passages
from .frames import extent
from .loading import load_pipeline
from .records import Proposition, get_propositions

KINDS = ("verb", "auxiliary")
# Each verb has a tag for every word, so an object grows with the square of its length.
MAX_WORDS = 5_000
MAX_WHOLE_DOCUMENT = 512

Output = dict[str, Any]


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
        return self._predict([self.nlp.make_doc(item["sentence"]) for item in inputs])

    def _predict(self, docs: list[Doc]) -> list[Output]:
        for doc in docs:
            if len(doc) > MAX_WORDS:
                raise ValueError(
                    f"A sentence has {len(doc):,} tokens, and this format holds {MAX_WORDS:,}. "
                    "Pass one sentence at a time, or read doc._.srl_frames, which has no limit."
                )
        return [to_allennlp(doc) for doc in self.nlp.pipe(docs)]


def to_allennlp(doc: Doc) -> Output:
    """The Doc's verbs as one object."""
    return _output(Layout(doc).words, 0, len(doc), _verbs(doc))


def allennlp_objects(doc: Doc) -> Iterator[Output]:
    """One object or, of a Doc that is longer than AllenNLP took, one a sentence with the id."""
    if len(doc) <= MAX_WHOLE_DOCUMENT:
        yield to_allennlp(doc)
        return
    layout, verbs = Layout(doc), _verbs(doc)
    parts = list(passages(verbs))
    places = [verb.predicate for verb in verbs]
    for start, end in layout.sentences(get_propositions(doc)):
        if bisect_left(places, start) == bisect_left(places, end):
            parts.append(((start, end), []))
    for (start, end), frames in sorted(parts, key=lambda part: part[0]):
        yield {**_output(layout.words, start, end, frames), "id": doc.user_data.get("id")}


def _verbs(doc: Doc) -> list[Proposition]:
    return [p for p in get_propositions(doc) if p.kind in KINDS or not p.kind]


def _output(words: list[str], start: int, end: int, frames: list[Proposition]) -> Output:
    kept = [i for i in range(start, end) if not words[i].isspace()]
    position = {i: n for n, i in enumerate(kept)}
    plain = [words[i] for i in kept]
    verbs = []
    for frame in frames:
        tags, shown = ["O"] * len(kept), list(plain)
        for arg in marked_spans(frame):
            if inside := [position[i] for i in range(*extent(arg)) if i in position]:
                first, last = inside[0], inside[-1]
                tags[first : last + 1] = [f"B-{arg.role}"] + [f"I-{arg.role}"] * (last - first)
                shown[first] = f"[{arg.role}: {shown[first]}"
                shown[last] += "]"
        verbs.append({"verb": words[frame.predicate], "description": " ".join(shown), "tags": tags})
    return {"verbs": verbs, "words": plain}
