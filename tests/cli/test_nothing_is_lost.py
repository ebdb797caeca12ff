"""No command destroys an input or an earlier output, or loses documents without saying so."""

import gzip
import json
import os
import stat
from pathlib import Path

import pytest
from user_helpers import objects, srl, start_srl

from spacy_srl.corpora import run
from spacy_srl.corpora.shards import ShardFolder
from spacy_srl.files import open_input

TREEBANK = "1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n\n"
LINES = "".join(f"Mary sold {n} cars.\n" for n in range(40)).encode()
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def is_complete(folder):
    return json.loads(Path(folder, "manifest.json").read_text())["complete"]


@pytest.mark.parametrize(
    "command",
    [
        "convert g.conllu g.conllu --to props",
        "convert g.props out/../g.conllu --treebank g.conllu",
        "label g.conllu -o g.conllu",
        "label g.props --treebank g.conllu -o g.conllu",
        "label -t Go --model out/model-best -o out/model-best/config.cfg",
        "label out -o out/a.txt",
        "label out/manifest.json --output-dir out",
        "render g.props --treebank g.conllu -o g.conllu",
        "teach out/model-best out/manifest.json -o out",
        "prepare assets out --exclude out/dev.spacy",
        "train out/model-best/config.cfg out",
        "train a.cfg out --paths.model out/model-best",
        "distill a.cfg shards out --paths.model out/model-best",
    ],
)
def test_no_command_writes_over_its_input(command):
    Path("out/model-best").mkdir(parents=True)
    for name in "a.cfg", "out/model-best/config.cfg":
        Path(name).write_text("[paths]\nmodel = null\n")
    for name in "out/a.txt", "out/manifest.json", "out/dev.spacy":
        Path(name).write_text("{}")
    Path("g.conllu").write_text(TREEBANK)
    Path("g.props").write_text("go\t(V*)\n\n")
    before = snapshot()
    result = srl(*command.split())
    assert result.exit_code == 1 and "Choose another output" in result.stderr
    assert snapshot() == before


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name(link):
    Path("g.conllu").write_text(TREEBANK)
    link("g.conllu", "g.props")
    assert "g.props is also an input" in srl("convert", "g.conllu", "g.props").stderr


def test_an_input_is_known_behind_standard_input():
    Path("a.txt").write_bytes(LINES)
    with open("a.txt") as file, start_srl("label", "-o", "a.txt", stdin=file) as process:
        assert b"also an input" in process.stderr.read()
    assert Path("a.txt").read_bytes() == LINES


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(mode):
    Path("out.csv").touch()
    Path("out.csv").chmod(mode)
    srl("label", "-t", "Mary left.", "-o", "out.csv")
    status = Path("out.csv").stat()
    assert status.st_size and stat.S_IMODE(status.st_mode) == mode


@pytest.mark.parametrize(
    "name, content, options",
    [
        ("b.txt.gz", gzip.compress(LINES)[:-12], ["--lines"]),
        ("b.csv", b"id,body\n1,Go\n", []),
        ("b.txt", b"caf\xe9", []),
    ],
    ids=["gzip", "column", "encoding"],
)
def test_an_input_that_cannot_be_read_to_its_end(name, content, options):
    Path("a.txt").write_text("Mary left.")
    Path(name).write_bytes(content)
    Path("old.jsonl").write_text("Earlier")
    args = "label", "a.txt", name, *options

    result = srl(*args, "-o", "old.jsonl")
    assert result.exit_code == 1 and name in result.stderr and "left as it was" in result.stderr
    assert Path("old.jsonl").read_text() == "Earlier"

    assert srl(*args, "-o", "new.jsonl").exit_code == 1
    assert objects(Path("new.jsonl").read_text())[0]["text"] == "Mary left."

    for _ in range(2):
        assert srl(*args, "--output-dir", "out").exit_code == 1 and not is_complete("out")


@pytest.mark.parametrize("moment", [(run, "digest_inputs"), (ShardFolder, "write")])
def test_an_input_that_is_cut_and_restored_loses_nothing(moment, monkeypatch):
    whole = LINES.replace(b"\n", b"\n" + b" " * 5000 + b"\n")  # more than is read at once
    Path("a.txt").write_bytes(whole)
    args = "label", "a.txt", "--lines", "--shard-size", 200, "--output-dir", "out"
    original = getattr(*moment)

    def then_truncate(*arguments):
        result = original(*arguments)
        os.truncate("a.txt", len(whole) // 2)
        return result

    with monkeypatch.context() as patch:
        patch.setattr(*moment, then_truncate)
        result = srl(*args)
    assert result.exit_code == 1 and "a.txt changed" in result.stderr and not is_complete("out")

    Path("a.txt").write_bytes(whole)
    assert srl(*args).exit_code == 0 and is_complete("out")
    records = objects("".join(path.read_text() for path in sorted(Path("out").glob("*.jsonl"))))
    assert [record["text"] for record in records] == LINES.decode().splitlines()


def test_a_corpus_file_that_changes_is_noticed():
    Path("g.conllu").write_text(TREEBANK * 2)
    with pytest.raises(OSError, match="g.conllu changed"), open_input(Path("g.conllu")) as stream:
        os.truncate("g.conllu", len(TREEBANK))
        stream.read()


@pytest.mark.parametrize(
    "name, start, kind",
    [
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3", "a PDF file"),
        ("a.txt", b"%PDF-1.4\n", "a PDF file"),
        ("a.docx", b"PK\x03\x04\x14\x00\xff", "a DOCX file"),
        ("a.xlsx", b"PK\x03\x04\x14\x00\xff", "an XLSX file"),
        ("a.csv", b"PK\x03\x04\x14\x00\xff", "a ZIP, DOCX or XLSX file"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "an XLS file"),
    ],
)
def test_a_document_is_named_for_what_it_is(name, start, kind):
    Path(name).write_bytes(start)
    for args in ("label", name), ("render", name), ("convert", name, "out.spacy"):
        result = srl(*args)
        assert result.exit_code == 1 and f"{name}: this is {kind}" in result.stderr
