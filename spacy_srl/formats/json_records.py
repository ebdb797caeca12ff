"""Making a Doc of a JSON record that a person may have written or corrected."""

from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..frames.coverage import ordered_kinds, set_corpus_kinds
from ..frames.records import KINDS, set_propositions
from ..frames.text import FIELDS, MODEL, DocText
from .json_fields import get_field, token_range
from .json_frames import WrittenFrame, place_frames, read_frames
from .json_spans import SpanFinder
from .json_tokens import TextTokens, sentence_starts
from .json_trees import divided_tokens, tree_from_json


def from_json(record: dict[str, Any], vocab: Vocab) -> Doc:
    """Return a Doc with the record's tokens, sentence starts and frames.

    A record without "tokens" is tokenized in the language of `vocab`, or else as English.
    Sentences are joined where a frame reaches from one into another.
    """
    tokens = get_field(record, "tokens", list, None)
    has_tokens = tokens is not None
    text = get_field(record, "text", str, None) if has_tokens else get_field(record, "text", str)
    offset = get_field(record, "offset", int, 0)
    listed = get_field(record, "sentences", list, None)
    frames = read_frames(record)
    if not has_tokens:
        found = TextTokens(text, vocab.lang or "en", offset)
        frames = _in_characters(frames, found)
        # Other tokens would move the token offsets after them.
        if not listed and not any(m.tokens for frame in frames for m in frame.mentions):
            for frame in frames:
                found.join(frame.mentions[0])
            for mention in dict.fromkeys(m for frame in frames for m in frame.mentions):
                found.split(mention)
        tokens = found.words()
    if not all(isinstance(token, str) and token for token in tokens):
        raise ValueError('"tokens" must be a list of strings, none of them empty.')
    doc = Doc(vocab, words=tokens, spaces=_spaces(tokens, text))
    if offset:
        doc.user_data["offset"] = offset
    if record.get("id") is not None:
        doc.user_data["id"] = record["id"]
    for name, key, kind in ("fields", FIELDS, dict), ("model", MODEL, str):
        if isinstance(record.get(name), kind):
            doc.user_data[key] = record[name]
    layout = DocText(doc)
    cuts = {0, len(doc), *(edge for pair in listed or () for edge in token_range(pair, len(doc)))}
    if not has_tokens and not listed:
        cuts.update(sentence_starts(layout))
    finder = SpanFinder(layout, has_tokens=has_tokens)
    tree = tree_from_json(record, layout)
    propositions, kept = place_frames(frames, finder, sorted(cuts), divided_tokens(tree, layout))
    starts: Any = np.full(len(doc), -1)
    starts[kept[:-1]] = 1
    doc.from_array(["SENT_START"], starts.astype(np.uint64))
    set_propositions(doc, propositions, tree=tree)
    set_corpus_kinds(doc, _covered(record))
    return doc


def _in_characters(frames: list[WrittenFrame], tokens: TextTokens) -> list[WrittenFrame]:
    """Return the frames with "start" and "end" as character offsets, if most can be read so."""
    fits = [tokens.counts_characters(m) for frame in frames for m in frame.mentions if m.tokens]
    if 2 * sum(fits) <= len(fits):
        return frames
    return [
        frame._replace(
            mentions=[
                m._replace(tokens=None, characters=m.characters or m.tokens) for m in frame.mentions
            ]
        )
        for frame in frames
    ]


def _covered(record: dict[str, Any]) -> tuple[str, ...]:
    """Return the kinds that the record shows in full. `"partial": false` says all of them."""
    listed = get_field(record, "covered", list, None)
    partial = get_field(record, "partial", bool, listed is not None)
    return ordered_kinds(listed or ()) if partial else KINDS


def _spaces(tokens: list[str], text: str | None) -> list[bool]:
    if text is None:
        return [True] * len(tokens)
    spaces, at = [], 0
    for i, token in enumerate(tokens):
        if not text.startswith(token, at):
            raise ValueError(f'token {i} is {token!r}, but "text" goes on {text[at : at + 20]!r}.')
        at += len(token)
        following = tokens[i + 1] if i + 1 < len(tokens) else ""
        # A token of spaces can stand where the word's own space would be.
        own = not following.startswith(" ") or text.startswith(" " + following, at)
        spaces.append(own and text.startswith(" ", at))
        at += spaces[-1]
    if text[at:].strip():
        raise ValueError(f'"tokens" ends before {text[at : at + 20]!r} in "text".')
    return spaces
