"""Making a Doc of a Span, for the writers that take either."""

from spacy.tokens import Doc, Span

from ..frames.coverage import corpus_kinds, set_corpus_kinds, stated_kinds
from ..frames.records import set_propositions
from ..frames.text import ABOUT, extent
from ..frames.views import span_events, span_propositions
from .docs import moved


def whole_doc(item: Doc | Span) -> Doc:
    """Return a Doc as it is, or a Span as a Doc with its frames, id, offset and covered kinds.

    An argument that does not lie wholly in the Span is left out.
    """
    if isinstance(item, Doc):
        return item
    if not isinstance(item, Span):
        raise TypeError(f"Expected a Doc or a Span, not {type(item).__name__}.")
    parent, start, end = item.doc, item.start, item.end
    doc = item.as_doc() if len(item) else Doc(parent.vocab)
    inside = []
    for proposition in span_propositions(item):
        args = [a for a in proposition.args if start <= extent(a)[0] and extent(a)[1] <= end]
        first, last = proposition.sentence
        sentence = max(first, start) - start, min(last, end) - start
        inside.append(moved(proposition._replace(args=args), lambda i: i - start, sentence))
    tree = span_events(item).words.part(item.start_char, item.end_char) if inside else []
    set_propositions(doc, inside, tree=tree)
    doc.user_data.update({k: parent.user_data[k] for k in ABOUT if k in parent.user_data})
    if offset := parent.user_data.get("offset", 0) + item.start_char:
        doc.user_data["offset"] = offset
    if stated_kinds(parent) is not None or not corpus_kinds(parent):
        set_corpus_kinds(doc, corpus_kinds(parent))
    return doc
