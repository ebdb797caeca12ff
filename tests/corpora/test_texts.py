import gzip
import os
from pathlib import Path

import pytest

from spacy_srl.corpora.inputs import find_inputs
from spacy_srl.corpora.splitting import split_text
from spacy_srl.corpora.texts import ReadOptions, Text, read_texts

ROWS = [("7", 'She said "no, never".'), ("8", "Two\nlines; café")]
GO_STOP = [("1", "Go"), ("2", "Stop")]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content, **options):
    """The (id, text) pairs of a file with this content, and the problems."""
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    problems = []
    texts = read_texts(find_inputs([name]), ReadOptions(**options), on_problem=problems.append)
    return [text[:2] for text in texts], list(map(str, problems))


def test_a_file_is_a_document_with_its_line_ends_and_without_its_bom():
    assert read("a.txt", "\ufeffOne\r\n\r\nTwo") == ([("a.txt", "One\r\n\r\nTwo")], [])


def test_lines_are_numbered_as_in_the_file():
    content = gzip.compress("\ufeffOne\r\n \r\nTwo\u2028more\rThree".encode())
    expected = [("a.gz:1", "One"), ("a.gz:3", "Two\u2028more"), ("a.gz:4", "Three")]
    assert read("a.gz", content, lines=True) == (expected, [])


def test_a_folder_is_read_in_order_and_other_files_are_named():
    for name in "b.txt", "a/z.jsonl", "a/.hidden.txt", "SOURCES.tsv", "out/0.jsonl":
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).touch()
    if os.name == "posix":
        Path("in/a/loop").symlink_to("..")
    skipped = []
    files = find_inputs(["in"], exclude=Path("in/out"), on_skip=skipped.append)
    assert [(file.name, file.format) for file in files] == [
        ("in/a/z.jsonl", "jsonl"),
        ("in/b.txt", "text"),
    ]
    assert skipped == [Path("in/SOURCES.tsv")]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_needs_the_option(name, encoding):
    content = "text\ncafé".encode(encoding)
    texts, (problem,) = read(name, content)
    assert not texts and problem.startswith(name) and "--encoding" in problem
    texts, problems = read(name, content, encoding=encoding)
    assert texts[0][1].endswith("café") and not problems


def test_bad_jsonl_records_do_not_lose_the_rest():
    lines = [
        b'{"id": 0, "body": "First"}',
        b'{"id": 1, "body": "cut',
        b"[1]",
        b'{"text": "Other field"}',
        b'{"body": null}',
        b'{"body": "caf\xe9"}',
        b'{"body": "half \\ud83d"}',
        b"[" * 100_000,
        b"",
        b'{"body": ""}',
    ]
    texts, problems = read("a.jsonl", b"\n".join(lines), text_field="body")
    assert texts == [(0, "First"), ("a.jsonl:10", "")]
    assert [p.split(":")[0] for p in problems] == [f"a.jsonl, line {n}" for n in range(2, 9)]
    assert "no field 'body' among 'text'" in problems[2]
    assert "--encoding" in problems[4] and "\\ud83d is half of a character" in problems[5]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n7,"She said ""no, never""."\n8,"Two\nlines; café"\n',
        '\ufeffsep=;\r\nID; Text;;\r\n7;"She said ""no, never"".";;\r\n;;;\r\n8;"Two\nlines; café"',
        'My texts\n\ntext\tid\nShe said "no, never".\t7\n"Two\nlines; café"\t8\n\n',
    ],
)
def test_tables_as_spreadsheets_save_them(content):
    assert read("a.csv", content) == (ROWS, [])


def test_tables_without_quoting():
    assert read("a.csv", "text\nYes, go; now\n")[0] == [("a.csv:2", "Yes, go; now")]
    assert read("a.tsv", 'id\ttext\n1\t"No," he said\n')[0] == [("1", '"No," he said')]


def test_a_leading_space_is_text_unless_the_header_is_padded_too():
    assert read("a.csv", "id,text\n1, Go\n")[0] == [("1", " Go")]
    assert read("a.csv", 'id, text\n1, "Go, now"\n')[0] == [("1", "Go, now")]


@pytest.mark.parametrize(
    "above",
    [
        "Text\n\n",
        "Text\nSaved on Monday\n",
        "Text,,\n,,\n",
        "Reviews, 2031\n\n",
        '"A title\non two lines"\n',
        "# Saved: Monday\n# By: Ida\n",
    ],
)
def test_a_title_is_not_the_header(above):
    assert read("a.csv", f"{above}id,text,by\n1,Go,Al\n2,Stop,Bo\n") == (GO_STOP, [])


@pytest.mark.parametrize(
    "content, names",
    [
        ("id,kind,body\n1,text,Go\n2,photo,Stop\n", "'id', 'kind', 'body'"),
        (",kind,body\n1,text,Go\n2,photo,Stop\n", "'', 'kind', 'body'"),
        ("Chat,,\nid,kind,body\n1,text,Go\n2,photo,Stop\n", "'id', 'kind', 'body'"),
        ("kind,body\r\r\ntext,Go\r\r\nphoto,Stop\r\r\n", "'kind', 'body'"),
        ("id;body\n1;Call, text, or write\n2;Go\n", "'id', 'body'"),
        ("kind\ntext\nphoto\n", "'kind'"),
    ],
)
def test_a_data_row_is_not_the_header(content, names):
    texts, (problem,) = read("a.csv", content)
    assert not texts and f"no column 'text' among {names}." in problem


def test_one_column_stays_one_although_a_row_could_be_a_header():
    texts, _ = read("a.csv", "text\nCall, text, or write\nGo\n")
    assert [text for _, text in texts] == ["Call, text, or write", "Go"]


def test_line_breaks_in_a_header_cell_and_in_a_long_first_row():
    assert read("a.csv", 'id,"by\nwhom",text\n1,Al,Go\n2,Bo,Stop\n') == (GO_STOP, [])
    poem = "Go\n" * 60
    assert read("a.csv", f'Poems\nid,text,by\n1,"{poem}",Al\n') == ([("1", poem)], [])


@pytest.mark.parametrize("last", ['It is 12"', "It is 12", '"It is" 12'])
def test_a_stray_quote_in_a_tsv_file_merges_no_rows(last):
    rows = [("1", '"Go'), ("2", "Stop"), ("3", last), ("4", "Wait")]
    assert read("a.tsv", "".join(f"{a}\t{b}\n" for a, b in [("id", "text"), *rows])) == (rows, [])


def test_a_stray_quote_in_a_tsv_file_merges_no_cells():
    assert read("a.tsv", 'id\ttext\tsize\n1\t"Go\t12"\n') == ([("1", '"Go')], [])


def test_a_quoted_tsv_cell_keeps_its_tabs_and_line_breaks():
    rows = [("1", "Go\n\tnow"), ("2", "a\tb")]
    assert read("a.tsv", 'id\ttext\n1\t"Go\n\tnow"\n2\t"a\tb"\n') == (rows, [])


def test_a_proper_cell_after_a_stray_quote_keeps_its_lines():
    texts, (problem,) = read("a.csv", 'id,text\n1,"Open\n2,Go\n3,"Two\nlines"\n')
    assert texts == [("2", "Go"), ("3", "Two\nlines")] and "line 2: a double quote" in problem


def test_an_unquoted_comma_is_reported_although_the_last_cell_is_empty():
    texts, (problem,) = read("a.csv", "id,text,by\n1,Go, now,\n2,Stop,Bo\n")
    assert texts == GO_STOP[1:] and "line 2: too many cells: 4, but the header has 3" in problem


def test_every_row_but_the_header_may_end_in_a_delimiter():
    assert read("a.csv", "id,text,by\n1,Go,Al,\n2,Stop,,\n") == (GO_STOP, [])


def test_bad_rows_do_not_lose_the_rest():
    texts, problems = read("a.csv", 'id,text\n1,"Open\n2,Fine\n3,Too, many\n4\n5,Last\n')
    assert texts == [("2", "Fine"), ("5", "Last")]
    assert [problem[:22] for problem in problems] == [
        "a.csv, line 2: a doubl",
        "a.csv, line 4: too man",
        "a.csv, line 5: too few",
    ]


@pytest.mark.parametrize(
    "header, options, cause",
    [
        ("id;body", {}, "no column 'text' among 'id', 'body'. Choose one with --text-field"),
        ("id,text", {"id_field": "key"}, "--id-field"),
        ("text,Text", {}, "more than one column"),
    ],
)
def test_a_header_without_one_clear_column(header, options, cause):
    texts, (problem,) = read("a.csv", f"{header}\n1,Go\n", **options)
    assert not texts and cause in problem


def test_a_cut_off_gzip_file_is_reported_after_what_it_holds():
    content = gzip.compress("".join(f"Line {n}\n" for n in range(9000)).encode())
    texts, (problem,) = read("a.txt.gz", content[:-20], lines=True)
    assert len(texts) > 7000 and problem.startswith("a.txt.gz: ")


def test_a_json_array_gets_one_message():
    texts, (problem,) = read("a.json", '[\n  {"text": "Go."},\n  {"text": "Stop."}\n]')
    assert not texts and "not one object a line" in problem


def test_by_default_a_problem_is_an_error():
    Path("a.jsonl").write_text("nonsense")
    with pytest.raises(ValueError, match="^a.jsonl, line 1: not JSON"):
        list(read_texts(find_inputs(["a.jsonl"])))


@pytest.mark.parametrize(
    "pieces",
    [
        ["one\ntwo\r\n \r\n", "a\nb c. d e"],
        ["one two\r\n", "a b c. d e f g"],
        ["One two. ", "a b c d e f g h"],
        ["one two three ", "fourteen"],
        ["x" * 16, "x" * 16, "x"],
        ["x" * 15, "\r\nabc"],
    ],
)
def test_a_long_text_is_cut_at_the_best_break(pieces):
    text = "".join(pieces)
    offsets = [len("".join(pieces[:i])) for i in range(len(pieces))]
    for blocks in [text], list(text):
        assert list(split_text(blocks, max_length=16, piece_length=16)) == list(
            zip(offsets, pieces)
        )
    assert list(split_text([text], max_length=len(text), piece_length=16)) == [(0, text)]


@pytest.mark.parametrize("lines", [False, True])
def test_pieces_keep_their_id_and_true_offsets(lines):
    text = "Café is open. " * 80_000
    Path("a.txt").write_text(text, encoding="utf-8")
    pieces = list(read_texts(find_inputs(["a.txt"]), ReadOptions(lines=lines)))
    assert len(pieces) == 12 and "".join(piece.text for piece in pieces) == text
    assert pieces[-1] == Text(pieces[0].id, text[pieces[-1].offset :], pieces[-1].offset)
