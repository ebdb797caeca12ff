import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_srl.batch.batch import Arguments
from spacy_srl.batch.documents import read_batch
from spacy_srl.decoding.trimming import trim
from spacy_srl.vocabulary.inventory import Inventory


@pytest.mark.parametrize(
    "span, expected",
    [
        (", the X , .", "the X"),
        ("-- X ;", "X"),
        ("$ X %", "$ X %"),
        ("“ the X ”", "“ the X ”"),
        ('" the X ,', "the X"),
        ('the X , "', "the X"),
        ("the X ( old ) ,", "the X ( old )"),
        (") the X (", "the X"),
        ("( X ( old )", "X ( old )"),
        ("X of the Greeks '", "X of the Greeks '"),
    ],
)
def test_a_span_keeps_only_the_marks_that_belong_to_it(span, expected):
    words = span.split()
    batch = read_batch([Doc(spacy.blank("en").vocab, words)], Inventory(), syntax=False)
    values = 0, "ARG1", 0, len(words), words.index("X"), 1.0
    found = trim(batch, Arguments(*(np.array([value]) for value in values)))
    assert " ".join(words[found.start[0] : found.end[0]]) == expected
