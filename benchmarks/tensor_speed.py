"""The tensor method's speed on one core, beside the whole en_core_web_sm pipeline.

usage: python benchmarks/tensor_speed.py MODEL [CORPUS_FOLDER]

Labelling is timed on the parsed dev Docs, and training on one epoch of the model's own config.
en_core_web_sm starts from the texts of the same Docs. Prints one JSON object of CPU times.
"""

import os

os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"))

import json
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import process_time

import spacy
from spacy.training.batchers import minibatch_by_words
from spacy.training.initialize import init_nlp
from spacy.util import load_config
from timing import run_python

from spacy_srl.training.reader import create_corpus


def seconds(work: Callable[[], object]) -> float:
    """Return the CPU time of a call."""
    start = process_time()
    work()
    return process_time() - start


def labelling(model: str, docs: list) -> float:
    """Return the CPU time that a freshly loaded pipeline takes for the Docs or texts."""
    nlp = spacy.load(model)
    return seconds(lambda: list(nlp.pipe(docs)))


def training(model: str, corpus: str) -> dict[str, float]:
    """Time the initialization of the model's config, and one epoch."""
    paths = {f"paths.{name}": str(Path(corpus, f"{name}.spacy")) for name in ("train", "dev")}
    config = load_config(Path(model, "config.cfg"), paths)
    start = process_time()
    nlp = init_nlp(config)
    initialization = process_time() - start
    train = list(create_corpus(Path(paths["paths.train"]), syntax=True)(nlp))
    batches = minibatch_by_words(train, config["training"]["batcher"]["size"])
    epoch = seconds(lambda: [nlp.update(batch) for batch in batches])
    return {"initialization_seconds": round(initialization, 1), "epoch_seconds": round(epoch, 1)}


def measure(model: str, corpus: str = "corpus") -> dict[str, float | None]:
    """Return all figures. Training runs in a process of its own, whose memory is measured."""
    printed, megabytes = run_python(__file__, "--training", model, corpus)
    nlp = spacy.load(model)
    train, dev = (
        list(create_corpus(Path(corpus, f"{name}.spacy"), syntax=True)(nlp))
        for name in ("train", "dev")
    )
    texts, words = [eg.text for eg in dev], sum(map(len, dev))
    runs = [
        (labelling(model, [eg.predicted.copy() for eg in dev]), labelling("en_core_web_sm", texts))
        for _ in range(3)
    ]
    return {
        "words_per_second": round(words / median(ours for ours, _ in runs)),
        "en_core_web_sm_words_per_second": round(words / median(base for _, base in runs)),
        **json.loads(printed[-1]),
        "en_core_web_sm_epoch_seconds": round(
            labelling("en_core_web_sm", [eg.text for eg in train]), 1
        ),
        "training_gigabytes": megabytes and round(megabytes / 1024, 2),
    }


if __name__ == "__main__":
    is_child = sys.argv[1] == "--training"
    print(json.dumps(training(*sys.argv[2:]) if is_child else measure(*sys.argv[1:])))
