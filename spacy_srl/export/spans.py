"""Frames as a span group."""

from spacy.tokens import Doc, Span, SpanGroup

from ..frames.views import doc_frames, span_frames


def to_spans(doc: Doc | Span, key: str = "srl") -> SpanGroup:
    """Put predicates (label "V") and arguments into `doc.spans[key]`, in place of what it held.

    The spans of a frame share an `id_`, the predicate's token index, and have the roleset as
    `kb_id_`. Export again after merging tokens: span groups do not follow that. Of a Span,
    the frames of its predicates go into its Doc's group.
    """
    if not isinstance(doc, Doc | Span):
        raise TypeError(f"to_spans takes one Doc or Span, not {type(doc).__name__}.")
    frames = doc_frames(doc) if isinstance(doc, Doc) else span_frames(doc)
    doc = doc.doc
    spans, scores = [], []
    for frame in frames:
        words = sorted(token.i for token in (frame.predicate, *frame.particles))
        parts = [("V", i, i + 1, frame.score) for i in words]
        parts += [(a.role, a.span.start, a.span.end, a.score) for a in frame.arguments]
        for label, start, end, score in parts:
            spans.append(Span(doc, start, end, label, kb_id=frame.roleset))
            spans[-1].id_ = str(frame.predicate.i)
            scores.append(score)
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": scores})
    return doc.spans[key]
