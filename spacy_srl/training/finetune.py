"""Fine-tuning a trained `srl` on a few annotated sentences, without forgetting the rest.

Every update also rehearses: it takes some general sentences from the language's rehearsal.txt, with
the labels that the model gave them before. The settings were chosen with the small English model.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from thinc.api import Model, fix_random_seed, set_dropout_rate

from ..batch.batch import ALL_COVERED, Batch, Predicates
from ..batch.gold import read_gold
from ..evaluation.counts import count
from ..frames.records import PARTICLE_ROLES
from ..kernels.arrays import changes
from ..layers.classes import ADD_CLASS, add_output
from ..pipeline.component import SemanticRoleLabeler
from ..pretrained import catalogue
from ..stages.prediction import Options, label
from ..stages.stages import Stages
from .completion import omitted_kinds, with_own_frames, with_own_trees
from .lazy_adam import make_lazy_adam
from .reader import create_corpus

_RATE, _WARMUP_STEPS, _DROPOUT = 3e-4, 5, 0.1
# Training makes so many passes over the annotations, but no fewer updates than so many.
_PASSES, _LEAST_STEPS = 3, 30
# The words of an update: from the annotations, and from the rehearsal.
_WORDS, _REHEARSED_WORDS = 300, 800
# Multiples of the rate. A row of a table, or a new role's weights, bears on few other answers.
_TABLE_SCALE, _NEW_ROLE_SCALE = 3.0, 30.0
# The share of the sentences that is held out, if there are at least so many.
_HELD_OUT, _LEAST_TO_HOLD_OUT = 0.2, 10


@dataclass(frozen=True)
class Lessons:
    """The model's input and the right answers, in the same rows and sentences."""

    words: Batch
    gold: Batch

    def __len__(self) -> int:
        return len(self.gold.lengths)

    def __getitem__(self, numbers: np.ndarray) -> "Lessons":
        return Lessons(self.words.sentences(numbers), self.gold.sentences(numbers))

    @classmethod
    def of(cls, words: Batch, gold: Batch) -> "Lessons":
        """Divide the words into the gold batch's sentences."""
        columns = words.columns | {"given": np.where(changes(gold.sentence), 1, -1)}
        return cls(replace(words, columns=columns, lengths=gold.lengths), gold)

    def batches(self, words: int) -> Iterator["Lessons"]:
        """Yield batches of about so many words without end, shuffling anew for each pass."""
        parts = min(len(self), max(1, round(len(self.gold) / words)))
        while True:
            for numbers in np.array_split(np.random.permutation(len(self)), parts):
                yield self[numbers]


class Tuner:
    """Scores and trains one pipeline's `srl`.

    annotated: the user's sentences, with the model's trees.
    completed: the same, with the model's frames of the `omitted` kinds and of those left open.
    """

    def __init__(self, nlp: Language, annotations: Path) -> None:
        self.nlp, self.component = nlp, _component(nlp)
        self.annotated, own = self.read(annotations)
        gold = self.annotated.gold
        self.omitted = omitted_kinds(gold, own)
        self.completed = replace(self.annotated, gold=with_own_frames(gold, own, self.omitted))
        known = self.component.inventory.labels["role"].index
        self.new_roles = sorted(set(gold.arguments.role).difference(known))
        self.rehearsal = catalogue.ROOT / (nlp.lang or "") / catalogue.REHEARSAL

    def read(self, path: Path) -> tuple[Lessons, Batch]:
        """Return a corpus's sentences, and what the model finds in them."""
        examples = list(create_corpus(path)(self.nlp))
        words = self.component.read([example.predicted for example in examples])
        own = label(self.component.model, words, Options())
        gold = with_own_trees(read_gold(examples, self.component.inventory, words), own)
        return Lessons.of(words, gold), own

    def score(self, sentences: Lessons) -> tuple[float | None, ...]:
        """Return the arguments' F1 and the share of right senses, with the predicates given."""
        gold = sentences.gold
        words = sentences.words.with_predicates(Predicates.at(gold.predicates.token))
        found = label(self.component.model, words, Options(detect=False))
        places = ["start", "end"] if (gold.arguments.start >= 0).any() else ["head"]
        arguments = count(_arguments(gold, places), _arguments(found, places))
        senses = count(_senses(gold), _senses(found))
        return arguments.f1 if arguments.gold else None, senses.recall if senses.gold else None

    def train(self, sentences: Lessons) -> None:
        """Fine-tune on some of the completed sentences."""
        fix_random_seed(0)
        for role in self.new_roles:
            self.component.add_label(role)
        sources = [sentences.batches(_WORDS)]
        if self.rehearsal.is_file():
            sources.append(self._label_rehearsal().batches(_REHEARSED_WORDS))
        steps = max(_LEAST_STEPS, _PASSES * len(sentences.gold) // _WORDS)
        step = np.arange(steps)
        shares = np.minimum((step + 1) / _WARMUP_STEPS, (steps - step) / steps)
        optimizer, model = make_lazy_adam((_RATE * shares).tolist()), self.component.model
        set_dropout_rate(model, _DROPOUT)
        with _lower_layers_frozen(model):
            for _ in range(steps):
                for batch in map(next, sources):
                    self.component.learn(batch.words, batch.gold)
                before = [weights.copy() for weights in _last_classes(model, len(self.new_roles))]
                model.finish_update(optimizer)
                for weights, earlier in zip(_last_classes(model, len(self.new_roles)), before):
                    weights += (_NEW_ROLE_SCALE - 1) * (weights - earlier)
                optimizer.step_schedules()

    def _label_rehearsal(self) -> Lessons:
        lines = self.rehearsal.read_text(encoding="utf-8").splitlines()
        words = self.component.read([self.nlp.make_doc(line) for line in lines])
        own = label(self.component.model, words, Options())
        own.columns = own.columns | {"covered": np.full(len(own), ALL_COVERED)}
        return Lessons.of(words, own)


def finetune(
    load: Callable[[], Language],
    annotations: Path,
    *,
    dev: Path | None = None,
    report: Callable[[str], None] = print,
) -> Language:
    """Return the pipeline that `load` gives, fine-tuned on all the annotations.

    It reports the scores before and after on `dev`. Without one, those come from a trial run
    that holds out some of the annotations.
    """
    tuner = Tuner(load(), annotations)
    gold = tuner.annotated.gold
    report(f"Read {len(gold.predicates):,} frames in {len(gold.lengths):,} sentences.")
    if tuner.new_roles:
        report(f"New roles: {', '.join(tuner.new_roles)}.")
    if tuner.omitted:
        report(
            f"The model keeps its own frames where these are missing: {', '.join(tuner.omitted)}."
        )
    if not tuner.rehearsal.is_file():
        report(f"There are no sentences to rehearse in {tuner.nlp.lang!r}, so it may forget more.")

    rows = {}
    tests = {"trained on": tuner.annotated}
    if dev is not None:
        tests["dev"] = tuner.read(dev)[0]
    elif (held := _held_out(gold)).any():
        test = tuner.annotated[held.nonzero()[0]]
        before = tuner.score(test)
        tuner.train(tuner.completed[(~held).nonzero()[0]])
        rows["held out"] = len(test), before, tuner.score(test)
        tuner = Tuner(load(), annotations)
        tests["trained on"] = tuner.annotated
    else:
        report(f"Nothing is held out of fewer than {_LEAST_TO_HOLD_OUT} sentences. Give --dev.")
    scores = {name: tuner.score(test) for name, test in tests.items()}
    tuner.train(tuner.completed)
    rows |= {name: (len(test), scores[name], tuner.score(test)) for name, test in tests.items()}

    report(f"\n{'':10}  sentences  argument F1 before   after  senses before   after")
    for name, (size, *both) in rows.items():
        cells = ["-" if x is None else f"{100 * x:.1f}" for pair in zip(*both) for x in pair]
        report("{:10}  {:9,}  {:>18}  {:>6}  {:>13}  {:>6}".format(name, size, *cells))
    tuner.nlp.meta.pop("performance", None)  # it was the starting pipeline's
    return tuner.nlp


def _component(nlp: Language) -> SemanticRoleLabeler:
    for _, component in nlp.pipeline:
        if isinstance(component, SemanticRoleLabeler) and not (
            component.model.reads_syntax or component.model.reads_docs
        ):
            return component
    raise ValueError(
        "`finetune` needs an `srl` component that reads only the words, as the bundled ones do. "
        "Train any other further with `spacy train`, as a `source` in its config."
    )


def _held_out(gold: Batch) -> np.ndarray:
    """Return (sentences,) whether each is held out. Copies of a sentence go together."""
    words = np.add.reduceat(gold.columns["ORTH"], gold.starts)
    choices = np.unique(words[gold.sentence[gold.predicates.token]])
    size = round(_HELD_OUT * len(choices)) if len(choices) >= _LEAST_TO_HOLD_OUT else 0
    return np.isin(words, np.random.default_rng(0).permutation(choices)[:size])


@contextmanager
def _lower_layers_frozen(model: Stages) -> Iterator[None]:
    """Train only the tables of words and rolesets, faster, and the layers after the parser."""
    splitter, encoder = model.sentences, model.encoder
    scales = {layer: 0.0 for layer in (encoder, model.tree) if layer is not None}
    scales |= {
        part.get_ref("table"): _TABLE_SCALE for part in model.walk() if part.has_ref("table")
    }
    for layer, scale in scales.items():
        layer.attrs["rate_scale"] = scale
    model.sentences = None
    if encoder is not None and encoder.shims:  # a transformer has no table, so needs no gradient
        model.encoder = Model(
            "frozen", lambda _, X, is_train: (encoder.predict(X), lambda dY: None)
        )
    try:
        yield
    finally:
        model.sentences, model.encoder = splitter, encoder
        for layer in scales:
            del layer.attrs["rate_scale"]


def _last_classes(model: Stages, added: int) -> list[Any]:
    """Return views of the output weights of the last `added` roles."""
    outputs = [layer for layer in model.walk() if layer.attrs.get(ADD_CLASS) is add_output]
    params: list[Any] = [layer.get_param(name) for layer in outputs for name in layer.param_names]
    return [weights[..., -added:] for weights in params if added]


def _arguments(batch: Batch, places: list[str]) -> set[tuple]:
    args = batch.arguments
    columns = args.role, batch.predicates.token[args.predicate], *(vars(args)[p] for p in places)
    return {key for key in zip(*columns) if key[0] not in PARTICLE_ROLES}


def _senses(batch: Batch) -> set[tuple]:
    return {key for key in zip(batch.predicates.token, batch.predicates.roleset) if key[1]}
