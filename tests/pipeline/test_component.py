"""The bundled model, as users call it."""

import pickle
import subprocess
import sys
from random import Random

import catalogue
import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin
from toy import summary

from spacy_srl import mark_predicates
from spacy_srl.features.breaks import MAX_SENTENCE
from spacy_srl.frames.records import (
    KINDS,
    get_propositions,
    set_propositions,
    stored_tree,
    valid_records,
)

TEXT = "The old baker sold a cake to my sister on Sunday. She has eaten it."
SOLD = [
    ("ARG0", "The old baker", "baker"),
    ("ARG1", "a cake", "cake"),
    ("ARG2", "to my sister", "sister"),
    ("ARGM-TMP", "on Sunday", "Sunday"),
]
EATEN = [("ARG0", "She", "She"), ("ARG1", "it", "it")]
FRAMES = [("sold", "sell.01", SOLD), ("eaten", "eat.01", EATEN)]


def make(**options):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config=options)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return make()


@pytest.fixture(scope="module")
def small():
    pytest.importorskip("en_core_web_sm")
    return spacy.load("en_core_web_sm")


def random_texts(count):
    words = (TEXT + " that , and who was not being given up ( ) \n 's decision afraid of").split(
        " "
    )
    return [" ".join(Random(i).choices(words, k=i % 60)) for i in range(count)]


def test_frames_and_their_views(nlp):
    doc = nlp(TEXT)
    assert summary(doc) == FRAMES
    sold, eaten = doc._.srl_frames
    assert (sold.kind, eaten.sentence.text) == ("verb", "She has eaten it.")
    assert doc[3]._.srl_frame == sold and doc[2]._.srl_frame is None
    assert doc[2]._.srl_roles == [(sold, sold.get("ARG0"))] and doc[1]._.srl_roles == []
    assert doc[12:]._.srl_frames == [eaten] and sold.get("ARG4") is None
    assert repr(eaten) == "eat.01('eaten', ARG0='She', ARG1='it')"
    with pytest.raises(AttributeError):
        sold.roleset = "buy.01"


def test_nouns_adjectives_copulas_and_particles(nlp):
    frames = nlp("She was afraid of his decision, so she picked it up.")._.srl_frames
    assert [(f.predicate.text, f.kind, f.roleset.split(".")[0]) for f in frames] == [
        ("was", "verb", "be"),
        ("afraid", "adjective", "fear"),
        ("decision", "noun", "decide"),
        ("picked", "verb", "pick_up"),
    ]
    assert [token.text for token in frames[-1].particles] == ["up"]


@pytest.mark.parametrize(
    "word, roleset",
    [("squelched", "squelch.01"), ("Marinating", "marinate.01"), ("blorfed", "blorf.01")],
)
def test_lemmas_of_words_that_the_corpus_lacks(word, roleset):
    nlp = make(predicates="given")
    doc = nlp.make_doc(f"They {word} it")
    mark_predicates(doc, [1])
    assert nlp(doc)._.srl_frames[0].roleset == roleset


def test_options():
    assert [f.kind for f in make(kinds=list(KINDS))(TEXT)._.srl_frames][1] == "auxiliary"
    assert make(kinds=["noun"])(TEXT)._.srl_frames == []
    given = make(predicates="given")
    doc = given.make_doc(TEXT)
    assert given(doc)._.srl_frames == []
    mark_predicates(doc, [13, 5])
    assert [f.predicate.text for f in given(doc)._.srl_frames] == ["cake", "has"]
    for options in {"kinds": ["verbs"]}, {"predicates": "all"}, {"threshold": 2.0}:
        with pytest.raises(ValueError, match="Choose|between"):
            make(**options)


def test_a_threshold_drops_exactly_the_lower_scores(nlp):
    def scored(pipeline, least=0.0):
        docs = pipeline.pipe(random_texts(40))
        frames = [f for doc in docs for f in doc._.srl_frames if f.score >= least]
        return [[repr(a) for a in f.arguments if a.score >= least] for f in frames]

    assert scored(make(threshold=0.80005)) == scored(nlp, 0.80005) != scored(nlp)


def test_invariants_on_random_text():
    docs = list(make(kinds=list(KINDS)).pipe(random_texts(300)))
    frames = [frame for doc in docs for frame in doc._.srl_frames]
    assert len(frames) > 500
    for frame in frames:
        spans = [a.span for a in frame.arguments]
        numbered = [a.role for a in frame.arguments if a.role[:3] == "ARG" and a.role[3].isdigit()]
        assert len(numbered) == len(set(numbered)) and 0.5 <= frame.score <= 1
        assert all(a.end <= b.start for a, b in zip(spans, spans[1:]))
        for argument, span in zip(frame.arguments, spans):
            assert frame.sentence.start <= span.start <= argument.head.i < span.end
            assert span.end <= frame.sentence.end and 0 < argument.score <= 1
            assert not span[0].is_space and not span[-1].is_space
            assert frame.predicate not in span or len(span) == 1


def test_pipe_equals_one_call_at_a_time(nlp):
    texts = random_texts(130)
    alone = [summary(nlp(text)) for text in texts]
    assert [summary(doc) for doc in nlp.pipe(texts)] == alone
    assert [summary(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=20)] == alone


def test_the_component_stores_what_set_propositions_would(nlp):
    texts = ["", f"\n  Zoë 🙂 gave up.\n\n{TEXT}", " ", "Oh.", TEXT.replace(" ", "  ")]
    docs = list(nlp.pipe(texts))
    assert [len(doc.user_data) for doc in docs] == [0, 3, 0, 0, 2]
    for doc in docs:
        again = nlp.make_doc(doc.text)
        tree = stored_tree(valid_records(doc, doc.text), len(doc.text))
        set_propositions(again, get_propositions(doc), tree=tree)
        assert repr(again.user_data) == repr(doc.user_data)


def test_remembered_words_are_few_and_change_no_frame(monkeypatch):
    monkeypatch.setattr("spacy_srl.vocabulary.inventory._REMEMBERED", 20)
    nlp = make()
    for i in range(30):
        nlp(f"Word{i} left.")
        assert summary(nlp(TEXT)) == FRAMES
    assert len(nlp.get_pipe("srl").inventory._words) < 40


@pytest.mark.parametrize("space", ["  ", "\n", "\r\n", "\xa0", " \t "])
def test_whitespace_changes_no_role(nlp, space):
    found = summary(nlp(space + TEXT.replace(" ", space) + space))
    assert [
        (p, r, [(a, " ".join(s.split()), h) for a, s, h in args]) for p, r, args in found
    ] == FRAMES


def test_a_blank_line_ends_a_heading_but_not_half_a_sentence(nlp):
    assert summary(nlp("Chapter One\n\n" + TEXT)) == FRAMES
    broken = nlp(TEXT.replace("a cake", "a\n\ncake"))._.srl_frames[0]
    assert [a.role for a in broken.arguments] == [role for role, _, _ in SOLD]


def test_curly_quotes_and_penn_brackets_change_no_role(nlp):
    def roles(text):
        doc = nlp(Doc(nlp.vocab, text.split()))
        return [
            (f.roleset, [(a.role, a.span.start, a.score) for a in f.arguments])
            for f in doc._.srl_frames
        ]

    clean = roles('" I \'m leaving ( for good ) , " she said .')
    assert len(clean) == 2
    assert roles("“ I ’m leaving -LRB- for good -RRB- , ” she said .") == clean


def test_given_sentence_starts_are_respected(nlp):
    words = ["Dogs", "chase", "cats", "eat", "fish"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True, False, False]))
    assert [frame.sentence.text for frame in doc._.srl_frames] == ["Dogs chase", "cats eat fish"]


@pytest.mark.parametrize(
    "text", ["", "  \n ", "🙂🙂", "https://example.org/a?b=c", "雨 مطر Я иду домой .", "The"]
)
def test_text_without_predicates(nlp, text):
    assert nlp(text)._.srl_frames == []


def test_an_endless_sentence_is_labelled_in_parts(nlp):
    words = "the dog chased a cat and".split() * 500
    frames = nlp(
        Doc(nlp.vocab, words, sent_starts=[i == 0 for i in range(len(words))])
    )._.srl_frames
    assert len(frames) > 450 and max(len(frame.sentence) for frame in frames) <= MAX_SENTENCE


def test_a_second_run_replaces_the_frames(nlp):
    doc = make(kinds=list(KINDS))(TEXT)
    assert doc[13]._.srl_frame is not None
    assert summary(nlp(doc)) == FRAMES and doc[13]._.srl_frame is None


def test_the_host_is_left_as_it_was(nlp, small):
    columns = ["ORTH", "TAG", "POS", "LEMMA", "HEAD", "DEP", "SENT_START", "ENT_TYPE"]
    for doc in small(TEXT), nlp.make_doc(TEXT):
        if not doc.has_annotation("SENT_START"):
            columns.remove("SENT_START")
        before, tensor = doc.to_array(columns), doc.tensor.copy()
        assert summary(nlp.get_pipe("srl")(doc)) == FRAMES
        assert np.array_equal(doc.to_array(columns), before) and np.array_equal(doc.tensor, tensor)


def test_frames_survive_storage(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert summary(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == FRAMES
    assert summary(pickle.loads(pickle.dumps(doc))) == FRAMES
    assert summary(next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab))) == FRAMES
    assert summary(Doc.from_docs([doc, nlp("Yes."), doc])) == FRAMES * 2
    assert summary(doc[12:].as_doc(copy_user_data=True)) == FRAMES[1:]
    assert summary(doc[3:9].as_doc(copy_user_data=True)) == [("sold", "sell.01", SOLD[1:3])]


def test_frames_widen_to_merged_tokens(nlp):
    doc = nlp(TEXT)
    assert doc[3]._.srl_frame is not None
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
        retokenizer.merge(doc[7:9])
    sold = doc[2]._.srl_frame
    assert sold.predicate.text == "baker sold" and len(doc._.srl_frames) == 2
    assert sold.get("ARG0").span.text == "The old baker sold"
    assert sold.get("ARG2").head.text == "my sister"


def test_merging_components_may_follow(small):
    nlp = spacy.load("en_core_web_sm")
    for name in "srl", "merge_entities", "merge_noun_chunks":
        nlp.add_pipe(name)
    assert [(a.role, a.span.text) for a in nlp(TEXT)._.srl_frames[0].arguments] == [
        a[:2] for a in SOLD
    ]


def test_a_doc_of_a_later_format_is_refused(nlp):
    doc = nlp(TEXT)
    doc.user_data = {key: (3, *record[1:]) for key, record in doc.user_data.items()}
    with pytest.raises(ValueError, match="Upgrade spacy_srl"):
        summary(doc)


def test_a_saved_pipeline_loads_in_a_new_process_without_an_import(tmp_path):
    make().to_disk(tmp_path)
    code = "import spacy, sys; print(spacy.load(sys.argv[1])('He left.')._.srl_frames[0].arguments)"
    result = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True)
    assert result.stdout == "(ARG0='He',)\n", result.stderr


def test_a_pipeline_pickles_and_keeps_its_weights_when_initialized(nlp):
    assert summary(pickle.loads(pickle.dumps(nlp))(TEXT)) == FRAMES
    fresh = make()
    assert fresh.get_pipe("srl").labels == nlp.get_pipe("srl").labels
    fresh.initialize()
    assert summary(fresh(TEXT)) == FRAMES


def test_another_language_is_refused():
    nlp = spacy.blank("de")
    nlp.add_pipe("srl")
    with pytest.raises(
        ValueError, match="no small model for the language 'de', only for .*en .small."
    ):
        nlp("Er kam.")


def test_a_blank_pipeline_loads_no_model_code():
    code = "import spacy, sys; spacy.blank('en'); print(*sorted(sys.modules))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "spacy_srl.pipeline.factories" in loaded and "spacy_srl.layers" not in loaded


def test_serializing_a_doc_searches_no_entry_points_and_keeps_registered_encoders(monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    doc = nlp.make_doc("Go.")
    doc.user_data["array"] = np.arange(3)
    Doc(doc.vocab).from_bytes(doc.to_bytes())
    with monkeypatch.context() as patch:
        patch.setattr("catalogue.Registry.get_entry_points", None)
        assert Doc(doc.vocab).from_bytes(doc.to_bytes()).user_data["array"].tolist() == [0, 1, 2]
    for value in 1, 2:  # registered later, and then replaced

        def encode(obj, chain=None, value=value):
            return value if obj is ... else chain(obj) if chain else obj

        monkeypatch.setitem(catalogue.REGISTRY, ("srsly", "msgpack_encoders", "dots"), encode)
        assert srsly.msgpack_loads(srsly.msgpack_dumps([...])) == [value]
