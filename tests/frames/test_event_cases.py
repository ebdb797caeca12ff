"""Status, participants and matches on plain sentences, by the bundled model."""

from pathlib import Path

import pytest
import spacy

import spacy_srl

LINES = Path(__file__).with_name("events.txt").read_text("utf-8").splitlines()


def cases(kind):
    return [row[1:] for line in LINES if (row := line.split(" | "))[0] == kind]


def assert_nearly_all(kind, judge):
    """The model mislabels a few of the sentences, and which ones changes with its weights."""
    results = [(text, *judge(text, *wanted)) for text, *wanted in cases(kind)]
    misses = [result for result in results if result[1] != result[2]]
    assert len(misses) <= 0.1 * len(results), misses


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    return nlp


def test_status(nlp):
    def judge(text, word, *wanted):
        frames = [frame for frame in nlp(text)._.srl_frames if frame.predicate.text == word]
        return [(f.status, f.source.text) if f.source else (f.status,) for f in frames], [wanted]

    assert_nearly_all("status", judge)


def test_triples(nlp):
    def judge(text, name, *wanted):
        rows = [row for row in spacy_srl.triples(nlp(text)) if row["roleset"][:-3] == name]
        return [f"{row['agent'] or '-'} > {row['patient'] or '-'}" for row in rows], list(wanted)

    assert_nearly_all("triples", judge)


def test_matches(nlp):
    matcher = spacy_srl.FrameMatcher(nlp)
    for label, example in cases("example"):
        matcher.add(label, [example])

    def judge(text, label, *slots):
        found = [(m.label, {k: s.text for k, s in m.slots.items()}) for m in matcher(nlp(text))]
        return found, [(label, dict(slot.split("=") for slot in slots))] * (label != "-")

    assert_nearly_all("match", judge)
