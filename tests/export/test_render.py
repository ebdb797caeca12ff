import re
from html.parser import HTMLParser

import pytest
from spacy.tokens import Doc
from user_helpers import ENGLISH, srl, story, with_frames

from spacy_srl import render, to_json
from spacy_srl.formats.jsonl import json_line
from spacy_srl.frames.records import Arg, Proposition, set_propositions

STYLES = ["spans", "arcs"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *dict(attrs)}

    def handle_data(self, data):
        self.texts.append(data)


def test_a_line_for_each_frame():
    html = render(story())
    assert html._repr_html_() == html
    assert re.findall("<mark[^>]*>(.*?)<small>(.*?)<", html)[3:6] == [
        ("lend out", "V"),
        ("her red bike", "ARG1"),
        ("Prices", "ARG1"),
    ]
    assert 'title="ARGM-NEG: negation (1.00)"' in html
    assert "Oh dear." in Page(html).texts


def test_an_arc_runs_from_the_predicate_to_the_head():
    html = render(story()[:9], "arcs")
    words = {word: int(x) for x, word in re.findall(r'<text x="(\d+)" y="\d+">([a-zA-Z]+)<', html)}
    start, end = map(int, re.search(r"M(\d+) \d+V\d+H(\d+)[^>]*><text[^>]*>ARG1<", html).groups())
    assert min(words, key=lambda word: abs(words[word] - start)) == "lend"
    assert end == words["bike"]
    assert "Prices" not in html


@pytest.mark.parametrize("style", STYLES)
def test_everything_is_escaped(style):
    evil = "\"'><script onload=x>&amp;"
    doc = Doc(ENGLISH.vocab, words=[evil] * 5)
    args = [Arg(evil, 1, 2, 1), Arg(evil, 2, 3, 2)]
    set_propositions(doc, [Proposition(1, evil, args, (0, 4))])
    doc.user_data["id"] = evil
    page = Page(render(doc, style, page=True))
    assert not page.names & {"script", "onload", "src", "href", "link"}
    assert evil in page.texts


@pytest.mark.parametrize("style", STYLES)
def test_docs_without_frames_or_arguments(style):
    docs = [ENGLISH(""), ENGLISH("Hello"), with_frames("Go", Proposition(0, "go.02", [], (0, 1)))]
    assert {"Hello", "go.02"} <= set(Page(render(docs, style)).texts)


def test_wrong_arguments():
    with pytest.raises(ValueError, match="'spans' or 'arcs'"):
        render(story(), "dep")
    with pytest.raises(TypeError, match="nlp"):
        render("Go home.")


@pytest.mark.parametrize("style", STYLES)
def test_the_command_draws_the_frames_that_a_file_holds(tmp_path, style):
    source, page = tmp_path / "fixed.jsonl", tmp_path / "page.html"
    source.write_text(json_line(to_json(story())))
    assert srl("render", source, "--style", style, "--output", page).exit_code == 0
    assert page.read_text(encoding="utf-8") == render(story(), style, page=True)


def test_the_command_labels_text():
    html = srl("render", "--text", "Mary sold the car.").stdout
    assert html.startswith("<!DOCTYPE html>") and "the car<small>ARG1" in html


def test_arcs_of_a_long_sentence_go_on_in_further_lines():
    frame = Proposition(0, "go.01", [Arg("ARG1", 59, 60, 59)], (0, 60))
    html = render(with_frames(" ".join(["word"] * 60), frame), "arcs")
    widths = [int(width) for width in re.findall(r'<svg [^>]*width="(\d+)"', html)]
    assert len(widths) == html.count(">ARG1</text>") == 3 and max(widths) <= 1200
    assert html.count(">word</text>") == 60
