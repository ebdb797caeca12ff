"""`extract`, `graph`, `rolesets`, and the tables of `label`."""

import csv
import io
import json
from pathlib import Path

import networkx
import pytest
from user_helpers import LEND, objects, srl

from spacy_srl.frames.rolesets import CACHE_VARIABLE

POSTS = """id,date,text
a,1990,The bank sold the mill in May. The bank sold two mills.
b,=1+1,The bank did not sell the farm. They sold the boat.
c,1992,Officials said that Norvale sold <b>ships</b>\x07 & trucks.
"""


@pytest.fixture(autouse=True)
def in_folder_with_posts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    Path("posts.csv").write_text(POSTS)
    Path("sale.yml").write_text('sale:\n- "[seller: Ann] sold [goods: a bike] in [date: May]."\n')


def rows(*args):
    result = srl(*args)
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff"))))


def edges(*options, name="g.graphml"):
    assert srl("graph", "posts.csv", "-o", name, "--shard-size", 1, *options).exit_code == 0
    graph = (networkx.read_gexf if name.endswith("gexf") else networkx.read_graphml)(name)
    assert graph.graph["name"].startswith("en_small")
    return {(a, data["label"], b): data["weight"] for a, b, data in graph.edges(data=True)}


def test_extract_gives_the_same_rows_from_text_and_from_what_label_wrote():
    found = rows("extract", "sale.yml", "posts.csv", "--keep-fields", "date")
    cells = "doc_id", "seller", "goods", "date", "input_date"
    assert [tuple(map(row.get, cells)) for row in found[:3]] == [
        ("a", "The bank", "the mill", "May", "1990"),
        ("a", "The bank", "two mills", "", "1990"),
        ("b", "They", "the boat", "", "'=1+1"),
    ]
    assert (found[3]["status"], found[3]["source"]) == ("reported", "Officials")
    assert found[0]["model"].startswith("en_small (spacy_srl ")
    srl("label", "posts.csv", "--keep-fields", "date", "--output-dir", "out", "--shard-size", 1)
    srl("label", "posts.csv", "--keep-fields", "date", "-o", "all.spacy")
    for labelled in "out", "all.spacy":
        assert rows("extract", "sale.yml", labelled, "--keep-fields", "date") == found


def test_corrected_frames_are_not_labelled_again():
    frame = {"predicate": "left", "roleset": "sell.01", "arguments": {"ARG0": "Ann"}}
    Path("own.jsonl").write_text(json.dumps({"text": "Ann left.", "frames": [frame]}))
    assert [row["seller"] for row in rows("extract", "sale.yml", "own.jsonl")] == ["Ann"]
    assert [row["roleset"] for row in rows("label", "own.jsonl", "-f", "triples")] == ["sell.01"]


def test_shards_of_other_patterns_are_refused():
    command = "extract", "sale.yml", "posts.csv", "--output-dir", "out"
    assert srl(*command).exit_code == 0 and "the mill" in Path("out/000000.csv").read_text()
    Path("sale.yml").write_text("sale: [{lemmas: sell}]")
    assert "differs in: patterns" in srl(*command).stderr


@pytest.mark.parametrize(
    "content, message",
    [
        ("sale:\n- [seller: Ann] sold it\n", "line 2: not YAML"),
        ("sale:\n- lemmas: sell\n- status: done\n", "line 3: 'status' cannot hold"),
        ("sale:\n- slots: {sentence: ARG0}\n", "Rename that slot"),
        ("sale: [{lemmas: sell}]\nsale: [{lemmas: buy}]\n", "a label twice"),
        ("- lemmas: sell\n", "for each label"),
    ],
)
def test_a_wrong_file_of_patterns(content, message):
    Path("sale.yml").write_text(content)
    result = srl("extract", "sale.yml", "posts.csv")
    assert result.exit_code == 1 and message in result.stderr and not result.stdout


def test_the_patterns_are_not_overwritten():
    assert srl("extract", "sale.yml", "posts.csv", "-o", "sale.yml").exit_code == 1
    assert Path("sale.yml").read_text().startswith("sale:")


def test_triples_as_jsonl():
    srl("label", "posts.csv", "-f", "triples", "--keep-fields", "date", "-o", "t.jsonl")
    first = objects(Path("t.jsonl").read_text())[0]
    assert [first[key] for key in ("agent", "patient", "time", "date")] == [
        "bank",
        "mill",
        "in May",
        "1990",
    ]


def test_chosen_roles_and_fields():
    row = rows(
        "label", "posts.csv", "-f", "csv-frames", "--roles", "ARG1", "--keep-fields", "date"
    )[0]
    assert (row["ARG1"], row["date"]) == ("the mill", "1990") and "ARG0" not in row
    assert {row["role"] for row in rows("label", "posts.csv", "-f", "csv", "--roles", "ARG0")} == {
        "ARG0"
    }


def test_a_field_may_be_missing_from_some_records_but_not_from_all():
    Path("a.jsonl").write_text('{"text": "Ann left."}\n{"text": "Bo left.", "day": 3}\n')
    found = rows("label", "a.jsonl", "-f", "triples", "--keep-fields", "day")
    assert [row["day"] for row in found] == ["", "3"]
    for name in "a.jsonl", "posts.csv":
        result = srl("label", name, "--keep-fields", "dya")
        assert result.exit_code == 1 and "'dya' among" in result.stderr


@pytest.mark.parametrize("name", ["g.graphml", "g.gexf"])
def test_a_graph_leaves_out_pronouns_and_what_is_negated(name):
    found = edges(name=name)
    assert found["bank", "sell", "mill"] == 2 and ("Norvale", "sell", "truck") in found
    assert not {("bank", "sell", "farm"), ("they", "sell", "boat")} & found.keys()


def test_the_graphs_filters():
    assert edges("--min-count", 2) == {("bank", "sell", "mill"): 2}
    assert edges("--status", "negated") == {("bank", "sell", "farm"): 1}
    assert edges("--pronouns", "--name", "BOAT", "--name", "ill") == {("they", "sell", "boat"): 1}


def test_the_page_has_the_strongest_edges_and_keeps_text_as_text():
    page = srl("graph", "posts.csv").stdout
    assert "2 asserted" in page and "&lt;b&gt;ships" in page and "<b>" not in page
    assert srl("graph", "posts.csv", "--top", 1).stdout.count("<section") == 1


def test_rolesets():
    assert "lend.01  ARG0  ARG1  ARG2" in srl("rolesets", "lent").stdout
    Path("frames").mkdir()
    for verb in "lend", "loan":
        Path(f"frames/{verb}.xml").write_text(LEND.replace("lend.01", f"{verb}.01"))
    srl("download-frames", "--from", "frames")
    listed = srl("rolesets", "lend").stdout
    assert "ARG1  what is on loan" in listed and "framenet Loans: loan.01" in listed
    assert "no roleset for 'qqq'" in srl("rolesets", "qqq").stderr


def test_a_broken_labelled_record_is_reported_and_the_rest_is_read():
    line = srl("label", "-t", "Ann WON'T sell the boat.", "-f", "jsonl").stdout
    Path("a.jsonl").write_text('{"text": "Hi.", "frames": [{"predicate": "left"}]}\n' + line)
    result = srl("label", "a.jsonl", "-f", "triples")
    assert result.exit_code == 1 and "a.jsonl, line 1: frame 1" in result.stderr
    assert '"Ann","sell","sell.01","boat"' in result.stdout and '"negated"' in result.stdout
