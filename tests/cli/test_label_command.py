import gzip
import json
import os
import subprocess
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from user_helpers import COMMAND, ENGLISH, objects, roles, srl, start_srl

import spacy_srl
from spacy_srl.formats import read_docs
from spacy_srl.frames.coverage import covered_kinds
from spacy_srl.frames.records import KINDS

SOLD = [("sell.01", {"ARG0": "Mary", "ARG1": "the car"})]
WORDS = ["Mary", "has", "sold", "the", "car", "."]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPACY_SRL_CACHE", str(tmp_path / "cache"))


def labelled(*args, **options):
    result = srl("label", *args, "--format", "jsonl", **options)
    assert result.exit_code == 0, result.stderr
    return objects(result.stdout)


def test_the_table_is_plain_in_a_pipe():
    lines = srl("label", "--text", "Mary sold the car.").stdout.splitlines()
    assert lines[0] == "Mary sold the car."
    assert [line.split()[0] for line in lines[1:4]] == ["sell.01", "ARG0", "ARG1"]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_table_is_coloured_on_a_terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    screen, terminal = os.openpty()
    subprocess.run([*COMMAND, "label", "-t", "Mary sold the car."], stdout=terminal, check=True)
    assert b"\x1b[1mMary sold" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


def test_standard_input():
    records = labelled("--lines", input="Mary sold the car.\n\nHello!\n")
    assert [(r["id"], roles(r)) for r in records] == [("stdin:1", SOLD), ("stdin:3", [])]
    (record,) = labelled("--input-format", "csv", input="id,text\nx,Mary sold the car.")
    assert (record["id"], roles(record)) == ("x", SOLD)


def test_untidy_text_has_the_same_roles_and_true_offsets():
    clean = 'Mary didn\'t sell the "new" car (a Ford) to John.'
    untidy = "Mary didn’t\r\nsell the\xa0“new” car -LRB- a Ford -RRB- to\r\nJohn.\r\n"
    Path("a.txt").write_bytes(untidy.encode("utf-8-sig"))
    (expected,), (record,) = labelled("--text", clean), labelled("a.txt")
    assert [(s, list(r)) for s, r in roles(record)] == [(s, list(r)) for s, r in roles(expected)]
    for argument in record["frames"][0]["arguments"]:
        assert untidy[argument["start_char"] : argument["end_char"]] == argument["text"]


def test_offsets_are_true_in_a_file_too_long_for_one_doc():
    text = ("Mary sold the car.\n\n" + " " * 50_000 + "\n\n") * 21
    Path("a.txt").write_text(text, newline="")
    records = labelled("a.txt")
    spans = [frame["predicate"] for record in records for frame in record["frames"]]
    assert len(records) > 1 and {record["id"] for record in records} == {"a.txt"}
    assert [span["start_char"] for span in spans] == [5 + 50_022 * n for n in range(21)]


def test_kinds_and_threshold():
    text = "--text", " ".join(WORDS)
    (default,), (everything,) = labelled(*text), labelled(*text, "--kinds", "all")
    assert [frame["kind"] for frame in everything["frames"]] == ["auxiliary", "verb"]
    assert (len(default["frames"]), default["partial"], everything["partial"]) == (1, True, False)

    text = "--text", "Time flies like an arrow, but fruit flies like a banana as a rule of thumb."
    scores = [a["score"] for frame in labelled(*text)[0]["frames"] for a in frame["arguments"]]
    threshold = min(scores) + 0.001
    frames = labelled(*text, "--threshold", threshold)[0]["frames"]
    assert all(a["score"] > min(scores) for frame in frames for a in frame["arguments"])


@pytest.mark.parametrize(
    "options, kinds",
    [
        ([], ("verb", "noun", "adjective")),
        (["--kinds", "noun,verb"], ("verb", "noun")),
        (["--kinds", "all"], KINDS),
        (["--kinds", "all", "--threshold", "0.5"], ()),
    ],
)
@pytest.mark.parametrize("output", ["out.jsonl", "out.spacy"])
def test_the_output_says_which_kinds_it_covers(options, kinds, output):
    srl("label", "-t", "Mary sold the car.", "-t", "Hello!", *options, "--output", output)
    assert [covered_kinds(doc) for doc in read_docs(Path(output), ENGLISH.vocab)] == [kinds] * 2


def test_given_predicates_cover_what_they_covered_before():
    srl("label", "-t", "Mary sold the car.", "--kinds", "verb", "--output", "verbs.spacy")
    assert labelled("verbs.spacy", "--kinds", "all")[0]["covered"] == ["verb"]
    assert not labelled("verbs.spacy", "--kinds", "all", "--predicates", "detect")[0]["partial"]


@pytest.mark.parametrize("name", ["in.jsonl", "in.txt", "-"])
def test_allennlp_input_needs_no_option(name):
    lines = '{"sentence": "Mary left."}\n{"text": "Bo won."}\n'
    Path(name).write_text(lines)
    result = srl("label", name, "--format", "allennlp", input=lines)
    words = [record["words"] for record in objects(result.stdout)]
    assert words == [["Mary", "left", "."], ["Bo", "won", "."]] and result.exit_code == 0


def test_a_sentence_of_allennlp_is_not_divided_but_a_document_is():
    text = "Mary sold the old car to a friend. " * 60
    lines = "".join(json.dumps({field: text}) + "\n" for field in ("sentence", "text"))
    first, *_, last = objects(srl("label", "--format", "allennlp", input=lines).stdout)
    assert len(first["words"]) > 100 and len(last["words"]) == 9


def test_odd_ids_and_characters_reach_every_format():
    ids = "1" * 30, "NaN", "[Infinity]", "7"
    Path("a.jsonl").write_text("".join(f'{{"id": {i}, "text": "Bo won."}}\n' for i in ids))
    Path("b.csv").write_text("id,text\nx,Mary\0 sold the car.\n")
    expected = ["1" * 30, "a.jsonl:2", "[Infinity]", 7, "x"]
    assert [record["id"] for record in labelled("a.jsonl", "b.csv")] == expected
    srl("label", "a.jsonl", "b.csv", "--output", "out.spacy")
    docs = DocBin().from_disk("out.spacy").get_docs(ENGLISH.vocab)
    assert [doc.user_data["id"] for doc in docs] == expected
    assert '"Mary\0 sold the car."' in srl("label", "b.csv", "--format", "csv-frames").stdout


def test_the_version():
    assert srl("--version").stdout.split() == ["spacy_srl", spacy_srl.__version__]
    assert spacy_srl.__version__[0].isdigit()


def test_the_name_of_the_output_chooses_the_format():
    Path("in.jsonl").write_text('{"key": 5, "body": "Mary sold the car."}')
    for name in "out.jsonl.gz", "new/out.csv", "out.spacy":
        srl("label", "in.jsonl", "--text-field", "body", "--id-field", "key", "--output", name)
    assert json.loads(gzip.decompress(Path("out.jsonl.gz").read_bytes()))["id"] == 5
    assert Path("new/out.csv").read_text("utf-8-sig").splitlines()[1].startswith('5,"sold"')
    (doc,) = DocBin().from_disk("out.spacy").get_docs(ENGLISH.vocab)
    assert (doc.user_data["id"], doc._.srl_frames[0].roleset) == (5, "sell.01")


def test_another_pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("srl", name="roles")
    nlp.to_disk("mine")
    (record,) = labelled("--model", "mine", "--text", "Mary sold the car; hello")
    assert (record["sentences"], roles(record)) == ([[0, 5], [5, 6]], SOLD)


def test_a_bad_record_is_reported_and_the_rest_is_labelled():
    Path("a.jsonl").write_text('{"text": 1}\n{"text": "Mary sold the car."}\n')
    result = srl("label", "a.jsonl", "--output", "out.jsonl")
    assert result.exit_code == 1 and "a.jsonl, line 1" in result.stderr
    assert [roles(record) for record in objects(Path("out.jsonl").read_text())] == [SOLD]


@pytest.mark.parametrize(
    "args, cause",
    [
        ("a.txt missing.txt -o out.csv", "missing.txt: no such file"),
        (
            "latin.txt -o out.csv",
            "latin.txt, line 2: not utf-8 text. Name the file's encoding with",
        ),
        ("a.txt --encoding klingon", "--encoding klingon is unknown"),
        ("a.txt --format xml", "'xml' is not one of"),
        ("a.txt --kinds verbs", "--kinds takes"),
        ("a.txt --threshold 50", "--threshold"),
        ("a.txt --model nowhere -o out.csv", "--model nowhere is neither"),
        ("a.txt --text Go", "not both"),
        ("a.txt -o ./a.txt", "also an input"),
        ("a.txt -o .", "--output-dir"),
        ("a.txt -o a.conllu", "spacy srl convert"),
        ("a.txt --output-dir .", "not empty"),
        ("a.txt --predicates given", "needs a CoNLL"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_no_file(args, cause):
    files = {"a.txt": b"Go home.", "latin.txt": b"Tea\ncaf\xe9", "out.csv": b"Earlier"}
    for name, content in files.items():
        Path(name).write_bytes(content)
    result = srl("label", *args.split())
    assert result.exit_code != 0 and cause in result.stderr
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


def test_a_closed_pipe_is_quiet():
    Path("a.txt").write_text("Mary sold the car.\n" * 2000)
    with start_srl("label", "a.txt", "--lines", "--shard-size", 1000, "-f", "jsonl") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_blind_conll_file_gets_roles_on_its_given_predicates():
    rows = [
        [
            str(i + 1),
            word,
            *"LlPp__",
            *[str(head)] * 2,
            "dep",
            "dep",
            "Y" if word == "sold" else "_",
        ]
        for i, (word, head) in enumerate(zip(WORDS, [3, 3, 0, 5, 3, 3]))
    ]
    Path("blind.txt").write_text("".join("\t".join(row) + "\n" for row in rows))
    found = [line.split("\t") for line in srl("label", "blind.txt").stdout.strip().splitlines()]
    assert [row[:13] for row in found] == rows
    assert [row[13] for row in found] == ["_", "_", "sell.01", "_", "_", "_"]
    assert [row[14:] for row in found] == [["ARG0"], ["_"], ["_"], ["_"], ["ARG1"], ["_"]]
    assert roles(labelled("blind.txt")[0]) == SOLD
    assert len(labelled("blind.txt", "--predicates", "detect")[0]["frames"]) == 2


def test_a_treebank_gets_predicates_too():
    rows = [f"{i}\t{word}" + "\t_" * 7 + "\tNote=kept" for i, word in enumerate(WORDS, 1)]
    Path("a.conllu").write_text("# sent_id = 1\n" + "\n".join(rows) + "\n\n")
    assert srl("label", "a.conllu", "--output", "b.conllu").exit_code == 0
    comment, *found = Path("b.conllu").read_text().strip().splitlines()
    assert comment == "# sent_id = 1" and all(map(str.startswith, found, rows))
    assert [row.split("\t")[10] for row in found] == ["_", "have.01", "sell.01", "_", "_", "_"]

    Path("a.conllu").write_text("\n".join([*rows, "", *rows[:2], "3\tsold"]))
    result = srl("label", "a.conllu")
    assert result.exit_code == 1 and "a.conllu, line 10" in result.stderr and not result.stdout
