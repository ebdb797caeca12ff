import json
from itertools import product

import numpy
import pytest
import spacy
from format_samples import CONLL09, PROPS, UP1_EN, failure, output, saved, tabbed

from spacy_srl.evaluation.analysis import tree_path
from spacy_srl.evaluation.counts import Counts
from spacy_srl.evaluation.significance import randomization_test
from spacy_srl.formats import read_sentences

# For "look": a wrong sense, a wrong role and a missed argument.
SYSTEM = CONLL09.replace("look_up.05", "look.01").replace("_\tARG1\n", "_\tARG2\n")
SYSTEM = SYSTEM.replace("ARG0\tARG0", "ARG0\t_")


def counts(row):
    return row["correct"], row["predicted"], row["gold"]


def scores(folder, gold, system, *options):
    paths = saved(folder, "gold", gold), saved(folder, "system", system)
    return json.loads(output("score", *paths, "--json", *options))


def test_head_figures(tmp_path):
    found = scores(tmp_path, CONLL09, SYSTEM)
    assert {name: counts(row) for name, row in list(found.items())[3:-1]} == {
        "arguments": (3, 4, 5),
        "unlabelled_arguments": (4, 4, 5),
        "predicates": (2, 2, 2),
        "senses": (1, 2, 2),
        "labelled_with_senses": (4, 6, 7),
        "unlabelled_with_predicates": (6, 6, 7),
        "propositions": (1, 2, 2),
    }
    assert [found["arguments"][k] for k in ("precision", "recall", "f1")] == [75, 60, 66.67]
    assert (found["exact_match"], found["sentences"]) == (1, 2)
    assert counts(found["roles"]["ARG2"]) == (0, 1, 0)
    table = output("score", tmp_path / "gold", tmp_path / "system").splitlines()
    assert table[2].split() == ["arguments", "3", "4", "5", "75.00", "60.00", "66.67"]


def test_a_sense_is_its_number(tmp_path):
    found = scores(tmp_path, CONLL09, CONLL09.replace("try.01", "tried.1"))
    assert counts(found["senses"]) == (2, 2, 2)


def test_a_span_needs_all_its_pieces(tmp_path):
    gold = tabbed("- (A1*)\n- (A0*)\nsay (V*)\n- (C-A1*\n- *)\n- (C-V*)")
    found = scores(tmp_path, gold, gold.replace("(C-A1*\n-\t*)", "(C-A1*)\n-\t*"))
    assert found["unit"] == "spans" and counts(found["arguments"]) == (1, 2, 2)
    assert list(found["roles"]) == ["A0", "A1"]
    assert scores(tmp_path, gold, gold.replace("(C-V*)", "*"))["propositions"]["recall"] == 100


def test_spans_find_their_heads_in_the_gold_tree(tmp_path):
    assert counts(scores(tmp_path, CONLL09, PROPS)["arguments"]) == (5, 5, 5)


def test_unannotated_sentences_do_not_count(tmp_path):
    gold = UP1_EN.replace("# text = Oh!", "# propbank = no-up")
    for system in (CONLL09, CONLL09.split("\n\n")[0]):
        assert scores(tmp_path, gold, system)["sentences"] == 1


@pytest.mark.parametrize(
    "system, options, message",
    [
        (CONLL09.split("\n\n")[0], [], "gold, line 9: the other file ends"),
        (CONLL09.split("\n\n")[1], [], "system, line 1: the sentence has 2 tokens"),
        (CONLL09, ["--unit", "spans"], "have no spans. Try --unit heads"),
        (CONLL09, ["--unit", "words"], "must be heads or spans"),
    ],
)
def test_files_that_cannot_be_compared(tmp_path, system, options, message):
    paths = saved(tmp_path, "gold", CONLL09), saved(tmp_path, "system", system)
    assert message in failure("score", *paths, *options)


def test_randomization_agrees_with_trying_every_swap():
    first = [Counts(c, 4, 4) for c in (4, 3, 4, 2, 4, 3, 1, 4)]
    second = [Counts(c, p, 4) for c, p in zip((2, 3, 1, 3, 2, 1, 1, 3), (3, 4, 5, 3, 4, 2, 4, 4))]

    def difference(swaps):
        a, b = zip(*(pair[::-1] if s else pair for s, pair in zip(swaps, zip(first, second))))
        return abs(sum(a, Counts()).f1 - sum(b, Counts()).f1)

    every = [difference(swaps) for swaps in product([False, True], repeat=8)]
    exact = numpy.mean([d >= every[0] - 1e-12 for d in every])
    assert 0.02 < exact < 0.5
    assert randomization_test(first, second, trials=50_000) == pytest.approx(exact, abs=0.01)
    assert randomization_test(first, first) == 1


def test_compare(tmp_path):
    gold, system = saved(tmp_path, "gold", CONLL09 * 30), saved(tmp_path, "system", SYSTEM * 30)
    found = json.loads(output("compare", gold, system, gold, "--trials", 999, "--json"))
    assert (found["difference"], found["p_value"]) == (33.33, 0.001)
    assert "-38.46 F1, p = 0.0001" in output("compare", gold, gold, system, "--senses")


def test_tree_paths(tmp_path):
    sentence = next(read_sentences(saved(tmp_path, "conll09")))
    assert tree_path(sentence, 3, 0) == (("xcomp", True), ("nsubj", False))
    assert tree_path(sentence, 1, 4) == (("xcomp", False), ("obj", False))
    assert tree_path(sentence, 3, 3) == ()
    two_roots = next(read_sentences(saved(tmp_path, "conll09"), syntax="predicted"))
    assert tree_path(two_roots, 3, 1) == (("root", True), ("root", False))


def test_analyses(tmp_path):
    gold, system = saved(tmp_path, "conll09"), saved(tmp_path, "system", SYSTEM)
    train = saved(tmp_path, "train", SYSTEM * 10)
    found = json.loads(output("analyze", gold, system, "--train", train, "--json"))
    paths, lengths, roles = (table[str(system)] for table in found.values())
    assert (paths["0"], paths["10-99"]) == ({"gold": 1, "recall": 0}, {"gold": 4, "recall": 75})
    assert (lengths["1-10"]["f1"], lengths["31+"]["gold"]) == (66.67, 0)
    assert roles["V ARG0"] == {"gold": 2, "precision": 100, "recall": 50, "f1": 66.67}
    assert "sentence length" in output("analyze", gold, system, gold)


class Paths:
    def __call__(self, doc):
        return doc

    def path_embeddings(self, docs):
        roles = [a.role for doc in docs for frame in doc._.srl_frames for a in frame.arguments]
        return numpy.eye(len(roles), dtype="float32"), roles


def test_plots(tmp_path):
    pytest.importorskip("matplotlib")
    pytest.importorskip("sklearn")
    gold, model = saved(tmp_path, "conll09"), tmp_path / "model"
    command = ["analyze", gold, gold, "--train", gold, "--plots", tmp_path, "--model", model]
    nlp = spacy.blank("xx")
    nlp.to_disk(model)
    assert "No component" in failure(*command)
    spacy.Language.component("test_paths", func=Paths())
    nlp.add_pipe("test_paths")
    nlp.to_disk(model)
    output(*command)
    pictures = {path.stem: path.read_bytes()[:4] for path in tmp_path.glob("*.png")}
    names = ["path_frequency", "sentence_length", "class_and_role", "path_embeddings"]
    assert pictures == dict.fromkeys(names, b"\x89PNG")
