"""Where the shared tasks' own scorers count otherwise than the default, and senses."""

import json

import pytest
from format_samples import CONLL09, PROPS, failure, output, run, saved, tabbed


def both_ways(folder, gold, system, *options):
    """Return the default figures, the official ones, and what the default says of those."""
    paths = saved(folder, "gold", gold), saved(folder, "system", system)
    default, official = (run("score", *paths, "--json", *options, *o) for o in ([], ["--official"]))
    assert "--official" not in official.stderr
    return json.loads(default.stdout), json.loads(official.stdout), default.stderr


def counts(row):
    return row["correct"], row["predicted"], row["gold"]


def props(*columns):
    return tabbed("\n".join(map(" ".join, zip(*map(str.split, columns)))))


GO = "- - go -"
PLAIN = "(A0* *) (V*) (A1*)"


# The official counts and perfect propositions are those that srl-eval.pl prints.
SPAN_CASES = {
    "same": ((GO, PLAIN), (GO, PLAIN), (2, 2, 2), (2, 2, 2), 100),
    "extra": ((GO, PLAIN), ("be - go -", "(V*) (A1*) * *", PLAIN), (2, 3, 2), (2, 2, 2), 100),
    "other lemma": ((GO, PLAIN), ("- - go_on -", PLAIN), (2, 2, 2), (0, 0, 2), 0),
    "missed, without arguments": ((GO, "* * (V*) *"), ("- - - -",), (0, 0, 0), (0, 0, 0), 100),
    "nested": ((GO, "(A1(A2*) *) (V*) (A0*)"), (GO, "(A1* *) (V*) (A0*)"), (2, 2, 3), (1, 2, 3), 0),
    "same tokens": ((GO, "(A1(A0* *)) (V*) *"), (GO, "(A0* *) (V*) *"), (1, 1, 2), (1, 1, 1), 100),
    "V inside": ((GO, "* * (A0(V*)) *"), (GO, "* * (V(A0*)) *"), (1, 1, 1), (0, 1, 0), 0),
    "V as a piece": ((GO, "* (A1* (V*) *)"), (GO, "* (A1* * *)"), (1, 1, 1), (0, 1, 1), 0),
    "brackets as pieces": (
        ("go - - -", "(V*) (A1(A2*) * (A3*))"),
        ("go - - -", "(V*) (A1*) * (C-A1*)"),
        (0, 1, 3),
        (1, 1, 3),
        0,
    ),
}


@pytest.mark.parametrize("name", SPAN_CASES)
def test_spans(tmp_path, name):
    gold, system, default, official, perfect = SPAN_CASES[name]
    ours, theirs, note = both_ways(tmp_path, props(*gold), props(*system), "--unit", "spans")
    assert (counts(ours["arguments"]), counts(theirs["arguments"])) == (default, official)
    assert theirs["propositions"]["recall"] == perfect
    assert ("--official" in note) == (name != "same")
    assert (f"arguments F1 {theirs['arguments']['f1']:.2f}" in note) == (default != official)


def test_lemmas_are_compared_only_between_props_files(tmp_path):
    gold, system = saved(tmp_path, "props"), saved(tmp_path, "other", PROPS.replace("try", "tri"))
    output("convert", system, tmp_path / "other.spacy")
    found = json.loads(output("score", gold, tmp_path / "other.spacy", "--official", "--json"))
    assert counts(found["arguments"]) == (4, 4, 4)
    found = json.loads(output("compare", gold, gold, system, "--official", "--json"))
    assert counts(found["second"]) == (2, 2, 4)


@pytest.mark.parametrize(
    "cell, right, given", [("PAT|ACT", 6, 6), ("ACT|EFF", 5, 6), ("ACT", 5, 5)]
)
def test_each_role_in_a_cell_counts_unlabelled_too(tmp_path, cell, right, given):
    gold, system = (CONLL09.replace("_\tARG1\n", f"_\t{c}\n") for c in ("ACT|PAT", cell))
    ours, theirs, note = both_ways(tmp_path, gold, system)
    assert counts(theirs["unlabelled_arguments"]) == (given, given, 6)
    assert theirs["arguments"]["correct"] == right
    assert ours == theirs and not note


def test_v_counts_in_conll_2009(tmp_path):
    gold = CONLL09.replace("try.01\t_", "try.01\tV").replace("C-V", "V")
    ours, theirs, note = both_ways(tmp_path, gold, CONLL09.replace("C-V", "V"))
    assert (counts(ours["arguments"]), counts(theirs["arguments"])) == ((4, 4, 4), (5, 5, 6))
    assert counts(theirs["roles"]["V"]) == (1, 1, 2)
    assert "arguments F1 90.91" in note


WRONG = CONLL09.replace("_\tARG1\n", "_\tARG2\n")
NO_SENSES = CONLL09.replace("try.01", "try.XX").replace("up.05", "up.XX")


@pytest.mark.parametrize(
    "gold, system, reason",
    [
        (CONLL09, PROPS, "the system's file has none"),
        (CONLL09, NO_SENSES, "the system's file has none"),
        (NO_SENSES, NO_SENSES, "the gold file has none"),
        (CONLL09 * 100, WRONG * 100, "all 200 are the gold file's"),
    ],
    ids=["blank", "unknown", "no gold", "given"],
)
def test_senses_that_were_not_predicted_are_not_scored(tmp_path, gold, system, reason):
    ours, theirs, note = both_ways(tmp_path, gold, system)
    assert reason in note
    assert not {"senses", "labelled_with_senses"} & {*ours, *theirs}
    assert ours["propositions"]["correct"] > 0
    assert "senses" in both_ways(tmp_path, gold, system, "--senses")[0]


def test_senses_are_scored_unless_turned_off(tmp_path):
    assert both_ways(tmp_path, CONLL09 * 100, CONLL09 * 100)[0]["senses"]["f1"] == 100
    assert "senses" not in both_ways(tmp_path, CONLL09, WRONG, "--no-senses")[0]
    path = saved(tmp_path, "props")
    assert "heads only" in failure("score", path, path, "--senses")
