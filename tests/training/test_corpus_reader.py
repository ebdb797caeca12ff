import pytest
import spacy
from format_samples import SAMPLES, UP1_EN, output, saved
from spacy.tokens import DocBin

from spacy_srl.frames.records import marked_predicates

create_corpus = spacy.registry.readers.get("spacy_srl.Corpus.v1")
nlp = spacy.blank("xx")


def corpus_file(folder, name, copies=1):
    text = "".join(UP1_EN.replace("notes-a", f"{name}{i}") for i in range(copies))
    output("convert", saved(folder, "source", text), folder / f"{name}.spacy")
    return folder / f"{name}.spacy"


def ids(corpus):
    return [example.reference.user_data["id"] for example in corpus(nlp)]


@pytest.mark.parametrize("syntax", [False, True])
def test_what_the_predicted_doc_is_given(tmp_path, syntax):
    (example,) = create_corpus(corpus_file(tmp_path, "a"), syntax=syntax)(nlp)
    doc = example.predicted
    assert doc.text == example.reference.text
    assert [token.is_sent_start for token in doc] == [i in (0, 7) for i in range(9)]
    assert marked_predicates(doc) == [1, 3] and not doc._.srl_frames
    assert len(example.reference._.srl_frames) == 2
    found = doc[0].lemma_, doc[0].pos_, doc[0].tag_, str(doc[0].morph), doc[0].dep_, doc[0].head.i
    given = ("Zoë", "PROPN", "NNP", "Number=Sing", "nsubj", 1)
    assert found == (given if syntax else ("", "", "", "", "", 0))


def test_folders_limits_and_shuffling(tmp_path):
    for name in "ab":
        corpus_file(tmp_path, name, 8)
    plain = ids(create_corpus(tmp_path))
    assert plain == [f"{name}{i}" for name in "ab" for i in range(8)]
    assert ids(create_corpus(tmp_path, limit=3)) == plain[:3]
    corpus = create_corpus(tmp_path, shuffle=True)
    first, second = ids(corpus), ids(corpus)
    assert first != second and sorted(first) == sorted(second) == plain
    assert ids(create_corpus(tmp_path, shuffle=True)) == first


def test_the_main_corpus_is_repeated_beside_the_extra_one(tmp_path):
    extra = corpus_file(tmp_path, "x", 5)
    corpus = create_corpus(corpus_file(tmp_path, "a", 2), extra=extra, repeats=3)
    assert "".join(name[0] for name in ids(corpus)) == "aaaaaaxxxxx"


@pytest.mark.parametrize("name", ["conll09", "up1-en", "up2", "conllup", "fipb", "ontonotes"])
def test_any_format_is_read(tmp_path, name):
    treebank = saved(tmp_path, "conllu") if name == "up2" else None
    (example,) = create_corpus(saved(tmp_path, name), treebank=treebank)(nlp)
    assert [frame.roleset for frame in example.reference._.srl_frames] == ["try.01", "look_up.05"]
    assert marked_predicates(example.predicted) == [1, 3]


def test_a_folder_of_several_formats(tmp_path):
    frame = '{"predicate": "left", "roleset": "leave.11", "arguments": []}'
    saved(tmp_path, "a.jsonl", f'{{"id": "a", "text": "Al left.", "frames": [{frame}]}}')
    saved(tmp_path, "b.v4_gold_conll", SAMPLES["ontonotes"])
    saved(tmp_path, "manifest.json", "{}")
    assert ids(create_corpus(tmp_path)) == ["a", "notes/a"]
    corpus_file(tmp_path, "c")
    assert ids(create_corpus(tmp_path)) == ["c0"]


def test_errors_say_what_to_do(tmp_path):
    with pytest.raises(ValueError, match="--paths.train"):
        ids(create_corpus(None))
    with pytest.raises(ValueError, match="holds no corpus files"):
        ids(create_corpus(tmp_path))
    with pytest.raises(ValueError, match="has no words"):
        ids(create_corpus(saved(tmp_path, "props")))
    DocBin(docs=[nlp("No frames")]).to_disk(tmp_path / "a.spacy")
    with pytest.raises(ValueError, match="no frames in .*a.spacy.*store_user_data"):
        ids(create_corpus(tmp_path))
