"""Status, participants and matches on plain sentences, by the bundled model."""

from pathlib import Path

import pytest
import spacy

import spacy_srl

LINES = Path(__file__).with_name("events.txt").read_text("utf-8").splitlines()


def cases(kind):
    rows = [line.split(" | ") for line in LINES]
    return [pytest.param(row[1], row[2:], id=row[1]) for row in rows if row[0] == kind]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    return nlp


@pytest.fixture(scope="module")
def matcher(nlp):
    matcher = spacy_srl.FrameMatcher(nlp)
    for case in cases("example"):
        matcher.add(*case.values)
    return matcher


@pytest.mark.parametrize("text, wanted", cases("status"))
def test_status(nlp, text, wanted):
    (frame,) = [f for f in nlp(text)._.srl_frames if f.predicate.text == wanted[0]]
    assert [frame.status, *([frame.source.text] if frame.source else [])] == wanted[1:]


@pytest.mark.parametrize("text, wanted", cases("triples"))
def test_triples(nlp, text, wanted):
    rows = [row for row in spacy_srl.triples(nlp(text)) if row["roleset"][:-3] == wanted[0]]
    assert [f"{row['agent'] or '-'} > {row['patient'] or '-'}" for row in rows] == wanted[1:]


@pytest.mark.parametrize("text, wanted", cases("match"))
def test_match(nlp, matcher, text, wanted):
    label, *slots = wanted
    found = [(m.label, {k: span.text for k, span in m.slots.items()}) for m in matcher(nlp(text))]
    assert found == [(label, dict(slot.split("=") for slot in slots))] * (label != "-")
