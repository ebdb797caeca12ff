"""The options of `label` that choose the model and its sentences."""

import json

from user_helpers import srl

TEXT = "We ate. They left."


def sentences(*options):
    return json.loads(srl("label", "--text", TEXT, "--format", "jsonl", *options).stdout)[
        "sentences"
    ]


def test_no_split_sentences():
    assert sentences() == [[0, 3], [3, 6]] and sentences("--no-split-sentences") == [[0, 6]]


def test_documents_in_another_language_are_counted(tmp_path):
    german = "Die Stadt hat die alte Brücke im letzten Jahr abgerissen und eine neue gebaut."
    (tmp_path / "mixed.txt").write_text(f"{german}\n{TEXT}\n{german}\n", encoding="utf-8")
    result = srl("label", tmp_path / "mixed.txt", "--lines", "--format", "jsonl")
    assert [len(json.loads(line)["frames"]) for line in result.stdout.splitlines()] == [0, 2, 0]
    assert result.stderr.strip() == "Passed over 2 document(s) in another language."
