"""AnCora's XML (Taulé, Martí and Recasens 2008): constituents with roles.

A verb or participle with a class (`lss`) is a predicate, and its roleset is its lemma and the first
two letters of the class, as in `llegar.b1`. A deverbal noun has the class `n1`. The arguments are
the nodes with a role (`arg`) beside the verb group or the noun. An unspoken subject has no word,
and so is no argument.
"""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..frames.records import Arg, Proposition
from .ancora_trees import VERB_GROUPS, Tree
from .ancora_words import spaces_after
from .annotation import Sentence

_MODIFIERS = {name: name.upper() for name in ("tmp", "loc", "mnr", "cau", "ext")}
_MODIFIERS |= {"ins": "MNR", "fin": "PRP", "atr": "PRD"}


def read(data: bytes, name: str) -> Iterator[Sentence]:
    """Yield the sentences of one file."""
    for number, node in enumerate(sentence_nodes(data, name), 1):
        tree = Tree(node)
        if not tree.words:
            continue
        words, lemmas, pos, tags = map(list, zip(*tree.words))
        propositions = [
            _proposition(tree, leaf, roleset, nodes)
            for leaf, roleset, nodes in predicates(node)
            if leaf in tree.spans
        ]
        for proposition in propositions:
            lemmas[proposition.predicate] = proposition.roleset[:-3].partition("_")[0]
        yield Sentence(
            words,
            spaces=spaces_after(words),
            lemmas=lemmas,
            pos=pos,
            tags=tags,
            heads=tree.heads,
            deps=tree.relations,
            propositions=propositions,
            predicates=[proposition.predicate for proposition in propositions],
            document=name,
            where=f"{name}, sentence {number}",
        )


def sentence_nodes(data: bytes, name: str) -> list[Element]:
    """Parse a file."""
    try:
        return list(ElementTree.fromstring(data).iter("sentence"))
    except ElementTree.ParseError as error:
        raise ValueError(f"{name}, line {error.position[0]}: not valid XML ({error}).") from None


def predicates(sentence: Element) -> Iterator[tuple[Element, str, list[Element]]]:
    """Yield each predicate's leaf and roleset, and the nodes of its arguments."""
    parents = {child: parent for parent in sentence.iter() for child in parent}
    for leaf in sentence.iter():
        lemma = leaf.get("lem") or leaf.get("wd", "").lower()
        if "lss" in leaf.attrib:
            group = leaf
            while parents[group].tag in VERB_GROUPS:
                group = parents[group]
            sense, beside = leaf.attrib["lss"][:2].lower(), list(parents[group])
        elif leaf.get("origin") == "deverbal" and leaf.tag == "n":
            phrase = parents[leaf]
            # A possessive stands one level higher.
            owners = [n for n in parents.get(phrase, ()) if n.tag in ("spec", "relatiu")]
            sense, beside = "n1", [*owners, *phrase]
        else:
            continue
        yield leaf, f"{lemma}.{sense}", [n for n in beside if "arg" in n.attrib and n is not leaf]


def role_name(node: Element) -> str:
    """Return an argument's role as PropBank names it."""
    role = node.attrib["arg"].upper()
    return f"ARGM-{_MODIFIERS.get(node.get('tem', ''), 'ADV')}" if role == "ARGM" else role


def _proposition(tree: Tree, leaf: Element, roleset: str, nodes: list[Element]) -> Proposition:
    own, args = tree.spans[leaf], []
    for node in nodes:
        words = [i for i in tree.spans.get(node, ()) if tree.words[i].pos != "PUNCT"]
        if words:
            args.append(Arg(role_name(node), words[0], words[-1] + 1, None))
    if len(own) > 1:
        args.append(Arg("V", own.start + 1, own.stop, None))
    kind = {"n": "noun", "a": "adjective"}.get(leaf.tag, "verb")
    return Proposition(own.start, roleset, args, (0, len(tree.words)), kind)
