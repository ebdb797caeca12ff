"""The papers' configs on real files of other languages, and from the command line."""

import json
from itertools import islice
from pathlib import Path

import pytest
import spacy
from parsed import CONFIGS, parsed, parsed_examples, small_config, trained
from spacy.tokens import DocBin
from spacy.training import Example
from user_helpers import srl

from spacy_srl.formats import read_docs, write_docs
from spacy_srl.training.search import search

SAMPLES = Path(__file__).parents[3] / "shared/samples"
FILES = {
    "de": "de-up-dev.conllu.gz",
    "zh": "zh-up-dev.conllu.gz",
    "es": "CoNLL2009-ST-Spanish-trial.txt",
}


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs the samples in ../shared")
@pytest.mark.parametrize("method, steps", [("tensor", 5), ("pathlstm", 25), ("combined", 50)])
@pytest.mark.parametrize("lang", FILES)
def test_a_sample_trains_and_labels(lang, method, steps, tmp_path):
    def examples(vocab):
        docs = islice(read_docs(SAMPLES / FILES[lang], vocab, sentences_per_doc=2), 2)
        return [Example(parsed(doc), doc) for doc in docs] * 2  # a feature must occur twice

    nlp, examples = trained(small_config(method, nlp__lang=lang), steps, examples)
    nlp.to_disk(tmp_path / "model")
    gold, system = tmp_path / "gold.conll09", tmp_path / "system.conll09"
    write_docs([example.reference for example in examples], gold, "conll09")
    assert srl("label", gold, "--model", tmp_path / "model", "--output", system).exit_code == 0
    assert json.loads(srl("score", gold, system, "--json").stdout)["arguments"]["f1"] > 80


def test_a_search_keeps_the_best_run_of_spacy_train(tmp_path):
    corpus = tmp_path / "corpus.spacy"
    docs = [example.reference for example in parsed_examples(spacy.blank("en").vocab)]
    DocBin(docs=docs, store_user_data=True).to_disk(corpus)
    overrides = [f"--paths.train={corpus}", f"--paths.dev={corpus}", "--training.max_epochs=2"]
    # With no step down, most arguments are no candidates.
    grid = {"components.srl_labeler.model.down": ["1", "0"]}
    good, bad = search(CONFIGS / "tensor.cfg", tmp_path / "out", grid, overrides)
    assert good["score"] > 0.9 > bad["score"]
    assert spacy.load(tmp_path / "out/model-best").get_pipe("srl_labeler").model.down == 1
