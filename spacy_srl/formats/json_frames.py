"""Reading the frames of a JSON record, and placing them on a Doc's tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ..frames.records import KINDS, Arg, Proposition
from ..frames.text import extent
from .json_fields import get_field, token_range
from .json_spans import Extent, Mention, SpanFinder, read_mention

# Words that are not in the predicate's sentence are sought in this many more on each side.
_NEIGHBOURS = 3
# The arguments are used to tell at most this many occurrences of a predicate's word apart.
_MAX_OCCURRENCES = 50
_PARTICLE = "a particle"


class WrittenFrame(NamedTuple):
    """A frame as a record gives it, before its words are found.

    `fields` is the JSON object. `mentions` has the predicate, each of `arguments` under the name
    of its role, and then the particles.
    """

    fields: dict[str, Any]
    arguments: list[dict[str, Any]]
    mentions: list[Mention]


def read_frames(record: dict[str, Any]) -> list[WrittenFrame]:
    """Return the record's frames."""
    frames = []
    for number, frame in enumerate(get_field(record, "frames", list), 1):
        with _naming(frame, number):
            frames.append(_written(frame))
    return frames


def place_frames(
    frames: Sequence[WrittenFrame],
    finder: SpanFinder,
    cuts: list[int],
    divided: Container[int] = (),
) -> tuple[list[Proposition], list[int]]:
    """Return the frames as propositions, and the sentence boundaries that none of them crosses.

    `cuts` has the first token of each sentence, and the number of tokens. The `divided` tokens hold
    several of the model's words, as "WON'T" does. Spans may share one, and its first frame counts.
    """
    placer = _Placer(finder, cuts, divided)
    placed: dict[int, Proposition] = {}
    for number, frame in enumerate(frames, 1):
        with _naming(frame.fields, number):
            proposition = placer.place(frame)
            at = proposition.predicate
            if placed.setdefault(at, proposition) is not proposition and at not in divided:
                raise ValueError(f"token {at} already has a frame.")
    crossing = [0] * len(cuts)
    for proposition in placed.values():
        crossing[bisect_right(cuts, proposition.sentence[0])] += 1
        crossing[bisect_left(cuts, proposition.sentence[1])] -= 1
    cuts = [cut for cut, count in zip(cuts, accumulate(crossing)) if not count]
    return [p._replace(sentence=_sentences(cuts, p.predicate)) for p in placed.values()], cuts


@contextmanager
def _naming(frame: Any, number: int) -> Iterator[None]:
    """Put the frame's number and roleset in front of an error."""
    try:
        yield
    except ValueError as error:
        name = f" ({frame['roleset']})" if isinstance(frame, dict) and "roleset" in frame else ""
        raise ValueError(f"frame {number}{name}: {error}") from None


def _written(frame: Any) -> WrittenFrame:
    particles = get_field(frame, "particles", list, [])
    if frame.get("predicate") is None:
        raise ValueError('"predicate" is missing.')
    if isinstance(frame.get("arguments"), dict):
        arguments = [
            {**(span if isinstance(span, dict) else {"text": span}), "role": role}
            for role, span in frame["arguments"].items()
        ]
    else:
        arguments = get_field(frame, "arguments", list)
    mentions = [read_mention(frame["predicate"], "the predicate")]
    for argument in arguments:
        role = get_field(argument, "role", str).strip()
        if len(role.split()) != 1:
            raise ValueError(f"{role!r} is not a role.")
        mentions.append(read_mention(argument, role))
    mentions += [read_mention(particle, _PARTICLE) for particle in particles]
    return WrittenFrame(frame, arguments, mentions)


def _sentences(cuts: list[int], token: int, neighbours: int = 0) -> Extent:
    """Return the tokens of the sentence that holds `token`, with more sentences on each side."""
    after = bisect_right(cuts, token)
    return cuts[max(after - 1 - neighbours, 0)], cuts[min(after + neighbours, len(cuts) - 1)]


class _Placer:
    """Finds the words of frames in a Doc whose sentences start at `cuts`."""

    def __init__(self, finder: SpanFinder, cuts: list[int], divided: Container[int]) -> None:
        self.divided = divided
        self.finder, self.cuts, self.words = finder, cuts, finder.layout.words

    def place(self, frame: WrittenFrame) -> Proposition:
        """Return the frame with the tokens that it reaches over in place of its sentence."""
        roleset = get_field(frame.fields, "roleset", str, "").strip()
        kind = get_field(frame.fields, "kind", str, "").strip().lower()
        if kind and kind not in KINDS:
            raise ValueError(f'"kind" must be one of {", ".join(KINDS)}, not {kind!r}.')
        predicate, last = self._predicate(frame, roleset)
        places = self._places(frame.mentions[1:], predicate)
        args = [
            _argument(fields, mention.name, *place)
            for fields, mention, place in zip(frame.arguments, frame.mentions[1:], places)
        ]
        particles = places[len(args) :] + [(predicate + 1, last)] * (last > predicate + 1)
        for start, end in particles:
            between = self.words[min(end, predicate + 1) : max(start, predicate)]
            args.append(Arg("C-V" if "".join(between).strip() else "V", start, end, start))
        args.sort(key=extent)
        own = predicate, predicate + 1
        spans = sorted(
            [(own, "the predicate"), *((extent(a), a.role) for a in args if extent(a) != own)]
        )
        for ((_, end), one), ((start, _), other) in pairwise(spans):
            if start + (start in self.divided) < end:
                raise ValueError(f"{one} and {other} overlap at {self.words[start]!r}.")
        reach = spans[0][0][0], spans[-1][0][1]
        score = get_field(frame.fields, "score", float, 1.0)
        return Proposition(predicate, roleset, args, reach, kind, score)

    def _predicate(self, frame: WrittenFrame, roleset: str) -> Extent:
        """Return the predicate's token, and after it any particles that the roleset names."""
        mention, *others = frame.mentions
        within = 0, len(self.words)
        if frame.fields.get("sentence") and not (mention.tokens or mention.characters):
            within = token_range(frame.fields["sentence"], len(self.words))
        places = self.finder.find(mention, within)
        if 1 < len(places) <= _MAX_OCCURRENCES:
            places = [place for place in places if self._share_sentence(place, others)] or places
        start, end = self.finder.only(mention, places)
        particles = [word.lower() for word in self.words[start + 1 : end]]
        if particles and particles != roleset.rpartition(".")[0].split("_")[1:]:
            raise ValueError(
                f"the predicate must be one token, not {self.words[start:end][:5]}. "
                'Name its main word, and put any particles in "particles".'
            )
        return start, end

    def _share_sentence(self, predicate: Extent, mentions: list[Mention]) -> bool:
        first, last = sentence = _sentences(self.cuts, predicate[0])
        return all(
            any(first <= start < last for start, _ in self.finder.find(mention, sentence))
            for mention in mentions
        )

    def _places(self, mentions: list[Mention], predicate: int) -> list[Extent]:
        """Return each mention's place. Of several, those inside another mention do not count."""
        choices = [self._nearest(mention, predicate) for mention in mentions]
        taken = [(predicate, predicate + 1), *(p[0] for p in choices if len(p) == 1)]
        found = []
        for mention, places in zip(mentions, choices):
            if len(places) > 1:
                free = [(s, e) for s, e in places if all(e <= a or b <= s for a, b in taken)]
                places = free or places
            found.append(self.finder.only(mention, places))
        return found

    def _nearest(self, mention: Mention, predicate: int) -> list[Extent]:
        for neighbours in range(_NEIGHBOURS + 1):
            if places := self.finder.find(mention, _sentences(self.cuts, predicate, neighbours)):
                break
        return places


def _argument(fields: dict[str, Any], role: str, start: int, end: int) -> Arg:
    head = get_field(fields, "head", int, None)
    if head is None or not start <= head < end:
        head = start if end - start == 1 else None
    return Arg(role, start, end, head, get_field(fields, "score", float, 1.0))
