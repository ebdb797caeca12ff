"""A tree for frames that were stored without one: the host's parse, or else a rough guess."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Token

from ..pretrained.language import EventWords, event_words
from .records import Proposition
from .text import DocText, extent
from .trees import TAG_COLUMNS, Word, tag_code

# The relations of spaCy's English pipelines that UD names otherwise.
_RENAMED = {
    "ROOT": "root",
    "auxpass": "aux:pass",
    "dative": "iobj",
    "dobj": "obj",
    "neg": "advmod",
    "npadvmod": "obl",
    "nsubjpass": "nsubj:pass",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "prt": "compound:prt",
    "relcl": "acl:relcl",
}
# By part of speech, how a word hangs on its phrase's last noun.
_IN_PHRASE = {"ADP": "case", "CCONJ": "cc", "DET": "det", "PUNCT": "punct", "PART": "case"}
_IN_PHRASE |= {"NUM": "nummod", "PROPN": "compound", "PRON": "nmod:poss"}

_Row = tuple[int, int, str, int, str]  # token, head, part of speech, form's number, relation


def guess_trees(doc: Doc, layout: DocText, frames: Sequence[Proposition], lang: str) -> list[Word]:
    """Return the tokens of these frames' sentences as words with a tree."""
    tokens = {i for sentence in {frame.sentence for frame in frames} for i in range(*sentence)}
    kept = [i for i in sorted(tokens) if not layout.words[i].isspace()]
    if doc.has_annotation("DEP"):
        rows = [_parsed(doc[i], lang) for i in kept]
    else:
        rows = list(_chunked(layout, kept, frames, event_words(lang)))
    starts, ends = layout.starts, layout.ends
    return [
        (
            starts[i],
            ends[i],
            starts[head],
            tag_code("POS", pos, lang),
            form,
            tag_code("DEP", to, lang),
        )
        for i, head, pos, form, to in rows
    ]


def _parsed(token: Token, lang: str) -> _Row:
    """Read a token's parse, with a preposition below its object as in UD."""
    head, relation = token.head, _RENAMED.get(token.dep_, token.dep_)
    if relation in ("pobj", "pcomp"):
        head = head.head
        is_nominal = head.pos_ in ("NOUN", "PROPN", "PRON", "NUM")
        relation = "nmod" if is_nominal else "obl" if relation == "pobj" else "advcl"
    elif found := [child for child in token.rights if child.dep_ in ("pobj", "pcomp")]:
        head, relation = found[0], "case" if found[0].dep_ == "pobj" else "mark"
    elif relation == "cc":
        head = next((c for c in head.rights if c.i > token.i and c.dep_ == "conj"), head)
    elif relation == "aux" and token.pos_ == "PART":
        relation = "mark"
    return token.i, head.i, token.pos_, tag_code("TAG", token.tag_, lang), relation


def _chunked(
    layout: DocText, tokens: list[int], frames: Sequence[Proposition], rules: EventWords
) -> Iterator[_Row]:
    """Cut the tokens into phrases at function words, and hang each phrase on the one before."""
    verbs = {frame.predicate for frame in frames if frame.kind in ("verb", "auxiliary")}
    edges = {edge for frame in frames for arg in frame.args for edge in extent(arg)}
    edges.update(frame.sentence[0] for frame in frames)
    heads = {arg.head for frame in frames for arg in frame.args}
    pos = {i: "VERB" if i in verbs else _guessed_pos(layout.words[i], rules) for i in tokens}
    for frame in frames:  # a capital says nothing at the start of a sentence, except before another
        i = frame.sentence[0]
        is_plural = layout.words[i].endswith(tuple(rules.plurals))
        if pos.get(i) == "PROPN" and pos.get(i + 1) != "PROPN" and is_plural:
            pos[i] = "NOUN"
    phrases: list[list[int]] = []
    is_open = True  # the last phrase has only function words so far
    for i in tokens:
        is_function = pos[i] in ("ADP", "CCONJ", "DET", "PUNCT", "SCONJ")
        is_joined = layout.words[i] in rules.name_joiners or pos[i] == "PART"
        starts_one = is_function or pos[i] == "VERB" or i - 1 in verbs or i in edges
        if not phrases or (starts_one and not is_open and not is_joined):
            phrases.append([])
            is_open = True
        phrases[-1].append(i)
        is_open &= is_function
    before = None
    for phrase in phrases:
        content = [i for i in phrase if pos[i] not in ("PUNCT", "PART")] or phrase
        head = next((i for i in reversed(content) if i in heads), content[-1])
        marks = {pos[i] for i in phrase if i < head}
        relation = "acl:relcl" if "SCONJ" in marks else "conj" if "CCONJ" in marks else "dep"
        if relation == "dep" and pos[head] != "VERB":
            relation = "nmod" if "ADP" in marks else "appos" if "PUNCT" in marks else "dep"
        for i in phrase:
            is_plural = pos[i] == "NOUN" and layout.words[i].endswith(tuple(rules.plurals))
            form = TAG_COLUMNS["TAG"]["plural"] * is_plural
            if i == head:
                yield i, i if before is None else before, pos[i], form, relation
            elif pos[head] == "VERB" and pos[i] == "ADP":
                yield i, head, pos[i], form, "mark"
            else:
                yield i, head, pos[i], form, _IN_PHRASE.get(pos[i], "amod")
        before = head


def _guessed_pos(word: str, rules: EventWords) -> str:
    lower = word.lower()
    for pos, known in (
        ("PART", rules.possessive_marks),
        ("SCONJ", rules.relatives),
        ("ADP", rules.prepositions),
        ("CCONJ", rules.conjunctions),
        ("DET", rules.articles),
        ("DET", rules.determiners),
        ("PRON", rules.pronouns),
    ):
        if lower in known and not (len(word) > 1 and word.isupper()):
            return pos
    if word[0].isdigit():
        return "NUM"
    return "PROPN" if word[0].isupper() else "NOUN" if any(map(str.isalnum, word)) else "PUNCT"
