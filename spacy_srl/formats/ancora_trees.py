"""Turns AnCora's constituents into a dependency tree in the manner of Universal Dependencies.

Content words are the heads: a preposition, an auxiliary and a copula hang on the word that they go
with, and later conjuncts on the first.
"""

from xml.etree.ElementTree import Element

from .ancora_words import Word, leaf_words

VERB_GROUPS = ("grup.verb", "infinitiu", "gerundi", "participi")
_CLAUSES = ("S", "sentence")
_NOMINAL = ("n", "p", "w", "grup.nom", "z", "relatiu", "sn")
_ADJECTIVAL = ("a", "grup.a", "s.a", "sa")
_ADVERBIAL = ("r", "grup.adv", "sadv", "neg")
_FUNCTIONAL = ("f", "conj", "c", "prep", "s", "spec", "d", "neg", "inc")
# The children that can head a phrase, best first.
_HEADS = {
    "sp": ("sn", "S", "infinitiu", "relatiu", "grup.nom", "sp", "s.a", "sadv"),
    "prep": ("s", "c"),
    "spec": ("z", "d", "spec"),
    **dict.fromkeys(_CLAUSES, ("S", "sentence", "sn", "sa", "s.a", "sp", "sadv")),
    **dict.fromkeys(_NOMINAL, _NOMINAL),
    **dict.fromkeys(_ADJECTIVAL, _ADJECTIVAL),
    **dict.fromkeys(_ADVERBIAL, _ADVERBIAL),
}
# The relation of each function: for a phrase, a finite clause and an infinitive.
_FUNCTIONS = {
    "suj": ("nsubj", "csubj", "csubj"),
    "cd": ("obj", "ccomp", "xcomp"),
    "ci": ("iobj", "ccomp", "xcomp"),
    "creg": ("obl", "ccomp", "xcomp"),
    "atr": ("xcomp", "ccomp", "xcomp"),
    "cpred": ("xcomp", "xcomp", "xcomp"),
    "voc": ("vocative",) * 3,
}
_COPULAS = ("ser", "estar")
# Before another verb these leave open whether it happens, except in the preterite.
_MODALS = ("poder", "deber", "tener", "querer", "ir")
_PRETERITE = "vis"


class Tree:
    """A sentence's words and tree. `spans` has the words of each node that has any."""

    def __init__(self, sentence: Element) -> None:
        self.words: list[Word] = []
        self.heads: list[int] = []
        self.relations: list[str] = []
        self.spans: dict[Element, range] = {}
        self._head: dict[Element, int] = {}
        self._clausal: set[int] = set()
        self._add(sentence)

    def _add(self, node: Element) -> None:
        start = len(self.words)
        if not len(node):
            self._add_leaf(node)
        else:
            for child in node:
                self._add(child)
            if children := [child for child in node if child in self.spans]:
                self._join(node, children)
        if len(self.words) > start:
            self.spans[node] = range(start, len(self.words))

    def _add_leaf(self, leaf: Element) -> None:
        self._head[leaf] = first = len(self.words)
        inner = {"v": "compound", "n": "flat", "w": "flat", "z": "flat"}.get(leaf.tag, "fixed")
        for i, word in enumerate(leaf_words(leaf)):
            self.words.append(word)
            self.heads.append(first)
            self.relations.append(inner if i else "root")
        if leaf.tag == "v":
            self._clausal.add(first)

    def _join(self, node: Element, children: list[Element]) -> None:
        """Choose the node's head, and hang its other children on it."""
        conjuncts = _conjuncts(node, children)
        chief = conjuncts[0] if conjuncts else _head_child(node, children)
        if attribute := self._attribute(chief, children):
            self._demote_copula(self._head[chief], self._head[attribute])
            children, chief = [child for child in children if child is not chief], attribute
        self._head[node] = head = self._head[chief]
        if node.tag == "participi":
            self._clausal.add(head)
        for i, child in enumerate(children):
            if child is chief:
                continue
            word, above = self._head[child], head
            if child in conjuncts:
                relation = "conj"
            elif node.tag in VERB_GROUPS and child.tag == "v":
                relation = self._demote_auxiliary(word, head, children[i + 1 :])
            else:
                relation = self._relation(node, child, head, is_before=word < head)
                if conjuncts and word > head and relation in ("cc", "punct"):
                    later = (self._head[c] for c in children[i:] if c in conjuncts)
                    above = next(later, head)
            self.heads[word], self.relations[word] = above, relation

    def _attribute(self, chief: Element, children: list[Element]) -> Element | None:
        """Return what a copula says of its subject, unless that is a clause of its own."""
        if chief.tag in VERB_GROUPS and self.words[self._head[chief]].lemma in _COPULAS:
            for child in children:
                if child.get("func") == "atr" and self.words[self._head[child]].pos != "VERB":
                    return child
        return None

    def _demote_copula(self, verb: int, attribute: int) -> None:
        self.heads[:] = [attribute if head == verb else head for head in self.heads]
        self.words[verb], self.relations[verb] = self.words[verb]._replace(pos="AUX"), "cop"
        self._clausal.add(attribute)

    def _demote_auxiliary(self, verb: int, head: int, following: list[Element]) -> str:
        word = self.words[verb]
        if verb > head:
            return "xcomp"
        takes_infinitive = any(node.tag == "infinitiu" for node in following)
        is_modal = takes_infinitive and word.tag != _PRETERITE and word.lemma in _MODALS
        is_modal |= word.lemma == "haber" and bool(following) and following[0].tag in ("s", "c")
        is_finite = word.tag[1:2] in ("i", "s")
        self.words[verb] = word._replace(
            pos="AUX", tag="vmod" if is_modal and is_finite else word.tag
        )
        return "aux:pass" if word.lemma == "ser" else "aux"

    def _relation(self, parent: Element, child: Element, head: int, *, is_before: bool) -> str:
        word = self._head[child]
        pos, is_clause = self.words[word].pos, word in self._clausal
        if pos == "PUNCT":
            return "punct"
        if child.tag.startswith("morfema"):
            return "expl"
        if pos == "CCONJ" or child.get("conjunctiontype") == "coordinating":
            return "cc"
        if child.tag in ("prep", "s", "conj", "c"):
            return "mark" if head in self._clausal or parent.tag in _CLAUSES else "case"
        if function := _FUNCTIONS.get(child.get("func", "")):
            return function[is_clause + (is_clause and self.words[word].tag == "vn")]
        if child.tag == "inc":
            return "parataxis" if is_clause else "appos"
        if child.tag == "interjeccio":
            return "discourse"
        if child.tag in _ADVERBIAL or (child.tag == "spec" and pos == "ADV"):
            return "advmod"
        if parent.tag in VERB_GROUPS:
            return "xcomp" if is_clause else "obl"
        if parent.tag in _CLAUSES:
            if is_clause:
                return "advcl" if "func" in child.attrib else "parataxis"
            return "obl"
        if child.tag in ("spec", "d", "z") and is_before:
            return "nummod" if pos == "NUM" else "det"
        if child.get("clausetype") == "relative":
            return "acl:relcl"
        if is_clause:
            return "acl"
        if child.tag in _ADJECTIVAL:
            return "amod"
        return "appos" if child.tag in _NOMINAL and not is_before else "nmod"


def _conjuncts(node: Element, children: list[Element]) -> list[Element]:
    """Return the coordinated children, if the node is a coordination."""
    if node.get("coord") != "yes" or any(child.tag in VERB_GROUPS for child in children):
        return []
    content = [c for c in children if c.tag not in _FUNCTIONAL and "func" not in c.attrib]
    own = "S" if node.tag == "sentence" else node.tag
    alike = [child for child in content if child.tag == own]
    return alike if len(alike) > 1 else content


def _head_child(node: Element, children: list[Element]) -> Element:
    if node.tag in VERB_GROUPS:
        predicates = [c for c in children if c.tag != "sp" and c.tag != "S" and _has_sense(c)]
        verbs = predicates or [child for child in children if child.tag in ("v", *VERB_GROUPS)]
        if verbs:
            return verbs[-1]
    tags = (*VERB_GROUPS, *_HEADS[node.tag]) if node.tag in _CLAUSES else _HEADS.get(node.tag, ())
    for tag in tags:
        found = [child for child in children if child.tag == tag]
        if found:
            return min(found, key=lambda child: "func" in child.attrib)
    content = (child for child in children if child.tag not in _FUNCTIONAL)
    return next(content, next((child for child in children if child.tag != "f"), children[0]))


def _has_sense(node: Element) -> bool:
    return any("lss" in part.attrib for part in node.iter())
