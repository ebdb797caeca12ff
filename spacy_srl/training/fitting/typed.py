"""Rewrites a corpus's sentences in the tokens that its language's tokenizer makes of plain text.

A treebank divides German "im" into "in dem", which no writer does, and it has Chinese words where
spaCy has characters. A model that trained on those would meet other tokens in use.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from ...formats.annotation import Sentence, span_heads
from ...frames.records import Arg, Proposition

_RANGE = re.compile(r"(\d+)-(\d+)\t([^\t]+)")
_COLUMNS = ("lemmas", "pos", "tags", "deps")


def with_contractions(sentence: Sentence) -> Sentence:
    """Join the words that a CoNLL-U file says are written as one."""
    ranges = filter(None, map(_RANGE.match, sentence.lines.get("conllu", ())))
    written = {int(match[1]) - 1: (int(match[2]), match[3]) for match in ranges}
    if not written:
        return sentence
    words, chiefs, spaces, token = list[str](), list[int](), list[bool](), list[int]()
    while (start := len(token)) < len(sentence.words):
        end, word = written.get(start, (start + 1, sentence.words[start]))
        end = min(max(end, start + 1), len(sentence.words))
        verbs = (i for i in sentence.predicates if start <= i < end)
        tops = span_heads(sentence.heads, start, end) if sentence.heads else [start]
        token += [len(words)] * (end - start)
        words.append(word)
        chiefs.append(next(verbs, tops[0]))
        spaces += sentence.spaces[end - 1 : end]

    def head(i: int) -> int:
        above = sentence.heads[i]
        while token[above] == token[i] and sentence.heads[above] != above:
            above = sentence.heads[above]
        return token[above]

    heads = [head(i) for i in chiefs] if sentence.heads else []
    frames = [p for p in sentence.propositions if chiefs[token[p.predicate]] == p.predicate]
    moved = [_moved(p, token, [i + 1 for i in token]) for p in frames]
    # A pronoun that is written in its verb, as in Spanish "dámelo", has no token to be on.
    moved = [p._replace(args=[a for a in p.args if not _is_on(a, p.predicate)]) for p in moved]
    return _rebuilt(sentence, words, chiefs, spaces, heads, moved)


def in_pieces(sentence: Sentence, tokenize: Callable[[str], list[str]]) -> Sentence:
    """Split the words that the tokenizer splits. The first piece heads the others."""
    pieces = [tokenize(word) or [word] for word in sentence.words]
    if all(len(own) == 1 for own in pieces):
        return sentence
    ends = list(accumulate(map(len, pieces)))
    starts = [0, *ends[:-1]]
    source = [i for i, own in enumerate(pieces) for _ in own]
    heads = [
        starts[sentence.heads[i] if at == starts[i] else i]
        for at, i in enumerate(source if sentence.heads else ())
    ]
    spaces = [
        sentence.spaces[i] if at + 1 == ends[i] else " " in sentence.words[i]
        for at, i in enumerate(source)
    ]
    frames = []
    for frame in sentence.propositions:
        new, end = _moved(frame, starts, ends), ends[frame.predicate]
        rest = range(new.predicate + 1, end)
        if all(arg.start is not None for arg in frame.args):
            own = [Arg("V", rest.start, end, None)] if rest else []
        else:
            own = [Arg("V", None, None, i) for i in rest]
        frames.append(new._replace(args=[*new.args, *own]))
    words = [piece for own in pieces for piece in own]
    split = _rebuilt(sentence, words, source, spaces, heads, frames)
    for at, i in enumerate(source):
        if split.deps and at != starts[i]:
            split.deps[at] = "goeswith"
        if split.lemmas and len(pieces[i]) > 1:
            split.lemmas[at] = ""
    return split


def _is_on(arg: Arg, token: int) -> bool:
    return arg.head == token or (arg.start, arg.end) == (token, token + 1)


def _moved(frame: Proposition, starts: Sequence[int], ends: Sequence[int]) -> Proposition:
    args = [
        arg._replace(
            start=None if arg.start is None else starts[arg.start],
            end=None if arg.end is None else ends[arg.end - 1],
            head=None if arg.head is None else starts[arg.head],
        )
        for arg in frame.args
    ]
    return frame._replace(predicate=starts[frame.predicate], args=args, sentence=(0, ends[-1]))


def _rebuilt(
    sentence: Sentence,
    words: list[str],
    source: Sequence[int],
    spaces: list[bool],
    heads: list[int],
    frames: list[Proposition],
) -> Sentence:
    """Return the sentence with new words, each with the tags of the old one at `source`."""
    old = {name: getattr(sentence, name) for name in _COLUMNS}
    columns: dict = {name: values and [values[i] for i in source] for name, values in old.items()}
    return replace(
        sentence,
        words=words,
        spaces=spaces,
        heads=heads,
        feats=[],
        propositions=frames,
        predicates=[frame.predicate for frame in frames],
        lines={},
        **columns,
    )
