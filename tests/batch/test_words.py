"""From the host's tokens to the model's words, and gold annotation on them."""

from random import Random

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_srl import mark_predicates
from spacy_srl.batch.documents import read_batch
from spacy_srl.batch.gold import read_gold
from spacy_srl.features.breaks import layout_features, possible_starts
from spacy_srl.frames.coverage import mark_unknown
from spacy_srl.frames.records import Arg, Proposition, set_propositions
from spacy_srl.vocabulary.inventory import Inventory
from spacy_srl.vocabulary.spelling import plain

NLP = spacy.blank("en")
INVENTORY = Inventory({"vocabulary": ["well", "known", "an", "announced"], "classes": bytes(5)})


def read(*docs):
    docs = [NLP(doc) if isinstance(doc, str) else doc for doc in docs]
    return read_batch(docs, INVENTORY, syntax=False, nlp=NLP)


def words(batch):
    return [plain(batch.strings[key]) for key in batch.columns["ORTH"].tolist()]


@pytest.mark.parametrize(
    "typed, expected",
    [
        ("It fell.[1][2] Rome,[a] too [3, 4].", "It fell . Rome , too ."),
        (
            "It fell.[citation needed] It rose.¹² It sank.14 Then",
            "It fell . It rose . It sank . Then",
        ),
        ("See [1] for a[i] in m².", "See [ 1 ] for a[i ] in m2 ."),
        ("WON'T CANNOT I'M doesn´t isn`t", "wo n't can not I 'm does n't is n't"),
        ("an-\nnounced well-\r\n known", "announced well - known"),
        (
            "co-wrote re-signed out-of-date un-American",
            "cowrote re-signed out - of - date un - American",
        ),
        ('<p>a <b>big</b> <a href="x y">dog</a> &amp; cat</p>', "a big dog & cat"),
        ("**a** _b_ `c` [d](http://e.org) 2 * 3 * 4 x_y_z", "a b c d 2 * 3 * 4 x_y_z"),
        ("# A\n- b\n  1) c\n(iv) d\n> e", "A b c d e"),
        ("in chapter\n12. The end", "in chapter 12 . The end"),
        ("\ufeffIt fell.\u200b un\xaddone left!The", "It fell . undone left ! The"),
        ("a < b and c > d", "a < b and c > d"),
    ],
)
def test_repairs(typed, expected):
    assert " ".join(words(read(typed))) == expected


def test_tokenized_text_maps_one_to_one():
    tokens = "We co - wrote it [ 1 ] , and ca n't stop . . .".split()
    batch = read(Doc(NLP.vocab, tokens))
    assert words(batch) == tokens and batch.columns["index"].tolist() == list(range(len(tokens)))


def test_a_marked_predicate_stays_a_word():
    doc = NLP("They co-wrote and co-edited it")
    mark_predicates(doc, [3])
    assert words(read(doc)) == ["They", "co", "-", "wrote", "and", "coedited", "it"]


def test_offsets_stay_true_on_random_text():
    parts = (
        "an-\n nounced co- wrote [1] . <b> </b> <p> ** * WON'T ´t &amp; \n - 1. é 🙂 ¹ \u200b ! The"
    )
    parts = [*parts.split(" "), " ", " ", " ", "\n"]
    texts = ["".join(Random(seed).choices(parts, k=seed % 25)) for seed in range(600)]
    batch = read(*texts)
    assert words(batch) == [word for text in texts for word in words(read(text))]
    names = "document", "index", "first", "start", "anchor", "end", "last", "TEXT"
    before = -1, 0
    for n, index, first, start, anchor, end, last, key in zip(*(batch.columns[k] for k in names)):
        token = batch.docs[n][index]
        assert 0 <= first <= start <= anchor < end <= last <= len(texts[n])
        assert token.idx <= anchor < token.idx + len(token) and (n, start) >= before
        assert texts[n][anchor:end] == batch.strings[key]
        before = n, start


@pytest.mark.parametrize(
    "text, places",
    [
        ("Nora met Simon, then Eve; he left: why", []),
        (
            'Mr. Roy said "Go!" Then (at last.) We went... on?! Yes',
            ["Roy", "Then", "We", "on", "Yes"],
        ),
        ("one\ntwo\n\nthree an-\nnounced well-\nknown<br>four", ["two", "three", "four"]),
    ],
)
def test_a_sentence_can_start_only_after_final_marks_or_a_line_break(text, places):
    batch = read(text, "Another Doc")
    assert [word for word, can in zip(words(batch), possible_starts(batch)) if can] == places


def test_places_and_their_features_do_not_depend_on_the_batch():
    def found(*texts):
        batch = read(*texts)
        return layout_features(batch, possible_starts(batch).nonzero()[0]).T.tolist()

    parts = ["It", "ran", "away", ".", "?", '"', "(", ")", "\n", "\n\n", "\n-"]
    texts = [" ".join([*Random(seed).choices(parts, k=seed % 15), "x"]) for seed in range(300)]
    assert found(*texts) == [place for text in texts for place in found(text)]


def test_gold_follows_the_repaired_words():
    tokens = "The firm co - wrote it . [ 1 ] It sold".split()
    spaces = [word not in ("co", "-", "it", ".", "[", "1") for word in tokens]
    heads = [1, 4, 4, 4, 4, 4, 4, 8, 4, 8, 11, 11]
    reference = Doc(NLP.vocab, tokens, spaces, heads=heads, deps=["dep"] * 12)
    args = [Arg("ARG0", 0, 2, None), Arg("ARG1", 5, 10, None), Arg("ARGM-DIS", 7, 10, None)]
    frames = [Proposition(4, "write.01", args, (0, 10)), Proposition(11, "sell.01", [], (10, 12))]
    set_propositions(reference, frames)
    mark_unknown(reference, [1])
    batch = read(reference.text)
    gold = read_gold([Example(batch.docs[0], reference)], INVENTORY, batch)
    assert words(gold) == ["The", "firm", "cowrote", "it", ".", "It", "sold"]
    assert gold.predicates.token.tolist() == [2, 6] and gold.lengths.tolist() == [5, 2]
    assert gold.heads.tolist() == [1, 2, 2, 2, 2, 6, 6]
    assert (gold.arguments.start.tolist(), gold.arguments.end.tolist()) == ([0, 3], [2, 5])
    assert (gold.columns["covered"] == 0).nonzero()[0].tolist() == [1]
