"""The tensor method's speed on one core, beside the whole en_core_web_sm pipeline.

usage: python benchmarks/tensor_speed.py MODEL [CORPUS_FOLDER]

Labelling is timed on the parsed dev Docs, and training on one epoch of the model's own config.
en_core_web_sm starts from the texts of the same Docs. Prints one JSON object of CPU times.
"""

import os

os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"))

import json
import resource
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import process_time

import spacy
from spacy.training.batchers import minibatch_by_words
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_srl.training.reader import create_corpus


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def labelling(model: str, docs: list) -> float:
    nlp = spacy.load(model)
    return seconds(lambda: list(nlp.pipe(docs)))


def measure(model: str, corpus: str = "corpus") -> dict[str, float]:
    paths = {name: Path(corpus, f"{name}.spacy") for name in ("train", "dev")}
    config = load_config(
        Path(model, "config.cfg"), {f"paths.{k}": str(v) for k, v in paths.items()}
    )
    start = process_time()
    nlp = init_nlp(config)
    initialization = process_time() - start
    train, dev = (list(create_corpus(path, syntax=True)(nlp)) for path in paths.values())
    batches = minibatch_by_words(train, config["training"]["batcher"]["size"])
    epoch = seconds(lambda: [nlp.update(batch) for batch in batches])
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20

    texts, words = [eg.text for eg in dev], sum(map(len, dev))
    runs = [
        (labelling(model, [eg.predicted.copy() for eg in dev]), labelling("en_core_web_sm", texts))
        for _ in range(3)
    ]
    return {
        "words_per_second": round(words / median(ours for ours, _ in runs)),
        "en_core_web_sm_words_per_second": round(words / median(base for _, base in runs)),
        "initialization_seconds": round(initialization, 1),
        "epoch_seconds": round(epoch, 1),
        "en_core_web_sm_epoch_seconds": round(
            labelling("en_core_web_sm", [eg.text for eg in train]), 1
        ),
        "training_gigabytes": round(memory, 2),
    }


if __name__ == "__main__":
    print(json.dumps(measure(*sys.argv[1:])))
