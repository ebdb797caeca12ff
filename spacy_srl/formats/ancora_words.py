"""AnCora's leaves as the words of a text, with universal tags."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

_POS = {
    "a": "ADJ",
    "c": "SCONJ",
    "d": "DET",
    "f": "PUNCT",
    "i": "INTJ",
    "n": "NOUN",
    "p": "PRON",
    "r": "ADV",
    "s": "ADP",
    "v": "VERB",
    "w": "NOUN",
    "z": "NUM",
}
_POS_OF_TYPE = {"proper": "PROPN", "coordinating": "CCONJ", "numeral": "NUM", "currency": "NOUN"}
# AnCora does not tag the parts of a name or fixed phrase.
_POS_OF_PART = (
    dict.fromkeys("a al con de del en para por sin sobre".split(), "ADP")
    | dict.fromkeys("el la los las un una".split(), "DET")
    | dict.fromkeys("e o y".split(), "CCONJ")
    | {"que": "SCONJ", "%": "SYM"}
)
_CLOSING, _OPENING = {*",.;:!?)]%", "..."}, set("¿¡([")


class Word(NamedTuple):
    """A word. Its tag is the start of AnCora's: the mood and tense of a verb, or a number."""

    text: str
    lemma: str
    pos: str
    tag: str


def leaf_words(leaf: Element) -> list[Word]:
    """Return a leaf's words, which `_` joins in a name or a fixed phrase."""
    texts = leaf.get("wd", "").replace("_", " ").split()
    lemmas = leaf.get("lem", "").split("_")
    pos = _POS_OF_TYPE.get(leaf.get("postype", ""), _POS.get(leaf.tag, "X"))
    words = []
    for i, text in enumerate(texts):
        lemma = lemmas[i] if len(lemmas) == len(texts) and leaf.tag != "w" else text
        own = pos if len(texts) == 1 else _part_pos(text, pos, is_first=not i)
        words.append(Word(text, lemma, own, _tag(leaf) if own == pos else own.lower()))
    return words


def _part_pos(text: str, whole: str, *, is_first: bool) -> str:
    if whole in ("VERB", "ADJ") and is_first:
        return whole
    if whole == "PROPN":
        return _POS_OF_PART.get(text, whole)
    if text[0].isdigit():
        return "NUM"
    return _POS_OF_PART.get(text.lower(), "NOUN" if whole == "VERB" else whole)


def _tag(leaf: Element) -> str:
    """Such as "vis" for the preterite indicative, and "ncp" for a plural common noun."""
    code = leaf.get("pos", "")
    if leaf.tag == "v":
        return "v" + code[2:4].rstrip("0")
    if leaf.tag == "n":
        return "np" if leaf.get("postype") == "proper" else "nc" + "p" * (leaf.get("num") == "p")
    if leaf.tag == "a":
        return "ap" if leaf.get("posfunction") == "participle" else "a"
    return code[:2] if leaf.tag in ("d", "p", "r") and code else leaf.tag


def spaces_after(words: list[str]) -> list[bool]:
    """Return whether a writer puts a space after each word. AnCora does not record it."""
    spaces, is_quoting = [True] * len(words), False
    for i, word in enumerate(words):
        is_quoting ^= word == '"'
        if i and (word in _CLOSING or (word == '"' and not is_quoting)):
            spaces[i - 1] = False
        if i + 1 < len(words) and (word in _OPENING or (word == '"' and is_quoting)):
            spaces[i] = False
    return spaces
