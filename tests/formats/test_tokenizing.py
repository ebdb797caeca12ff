import pytest
import spacy
from user_helpers import ENGLISH, objects, roles, srl

from spacy_srl.allennlp import Predictor
from spacy_srl.formats.tokenizing import tokenize


def tokens(doc):
    return [(t.text, t.whitespace_, t.norm_, t.i and t.is_sent_start) for t in doc]


@pytest.fixture
def searched(monkeypatch):
    """The length of each string that the tokenizers of new pipelines search for a suffix."""
    lengths, blank = [], spacy.blank

    def watched(*args, **options):
        nlp = blank(*args, **options)
        search = nlp.tokenizer.suffix_search
        nlp.tokenizer.suffix_search = lambda text: lengths.append(len(text)) or search(text)
        return nlp

    monkeypatch.setattr(spacy, "blank", watched)
    return lengths


@pytest.mark.parametrize(
    "run",
    ["!" * 450, "acgt" * 300, "(https://example.com/?q=" + "a-b,c%20" * 100 + ").", "\n" * 500],
    ids=["marks", "word", "url", "blank"],
)
def test_the_tokens_are_those_of_spacy(run):
    text = f" Mary can't  go {run} now.\r\n"
    assert tokens(tokenize(ENGLISH, text)) == tokens(ENGLISH.make_doc(text))


@pytest.mark.parametrize("unit", ["!", "'s", ":)", "_", "a:", "😀"])
def test_a_long_run_is_searched_in_short_pieces(unit, searched):
    text = f"She left{unit * 2000} He won."
    assert tokenize(spacy.blank("en"), text).text == text
    assert max(searched) < 210


def test_the_predictor_tokenizes_in_pieces(searched):
    assert Predictor().predict("She left" + "!" * 600)["words"][:3] == ["She", "left", "!"]
    assert max(searched) < 210


def test_label_tokenizes_in_pieces(searched):
    options = "--kinds", "adjective,verb", "--format", "jsonl"  # no other test's loaded pipeline
    (record,) = objects(srl("label", *options, input="Mary sold the car" + "!" * 600).stdout)
    assert roles(record)[0][0] == "sell.01" and max(searched) < 210


def test_another_kind_of_tokenizer_gets_the_whole_text():
    nlp = spacy.blank("en")
    nlp.tokenizer = lambda text: spacy.tokens.Doc(nlp.vocab, [text], [False])
    assert len(tokenize(nlp, "字，" * 300)) == 1
