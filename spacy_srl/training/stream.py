"""An endless, seeded stream of training batches from a teacher's shards and gold data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np

from ..batch.batch import Batch
from ..kernels.arrays import changes, ragged, runs
from ..stages.kinds import KindFinder
from ..stages.targets import one_head_each
from .silver import read_shard
from .vetting import vetted

# Shards are shuffled together in pools of about this many bytes (five bytes a word).
POOL_BYTES = 40_000_000
# Sentences stay together in passages, from which sentence boundaries are learned.
_PASSAGE = 5
# How often a passage is written in another case, and a sentence loses its final punctuation.
_CASES = {str.lower: 0.05, str.capitalize: 0.015, str.upper: 0.01}
_UNPUNCTUATED = 0.06
# How often a passage loses its words of one relation: determiners as in a headline, or all marks.
_OMITTED = {"det": 0.04, "punct": 0.02}
_COLUMNS = ("ORTH", "LEMMA", "POS", "TAG", "DEP", "covered")


class Stream:
    """Yields (position, a function that makes the gold batch), and can go on after a position.

    gold_share: the share of sentences that come from `gold`.
    """

    def __init__(
        self,
        shards: Sequence[Path],
        gold: Batch,
        kinds: KindFinder,
        *,
        gold_share: float,
        words: int,
        seed: int,
    ) -> None:
        self.shards, self.gold_share, self.words, self.seed = shards, gold_share, words, seed
        self.gold = replace(gold, columns={name: gold.columns[name] for name in _COLUMNS})
        self.kinds = kinds
        self._loaded: tuple[list[Path], Batch] | None = None
        strings = gold.strings
        self._stops = np.array([strings.add(mark) for mark in ".!?"], dtype=np.uint64)
        self._recase = cache(lambda change, key: strings.add(change(strings[key])))

    def _pool(self, number: int) -> Batch:
        """Each pass deals the shards into pools anew. The gold sentences come first in each."""
        size = sum(path.stat().st_size for path in self.shards)
        pools = min(-(-size // POOL_BYTES), len(self.shards))
        order = np.random.default_rng([self.seed, number // pools]).permutation(len(self.shards))
        paths = [self.shards[i] for i in sorted(order[number % pools :: pools])]
        if self._loaded is None or self._loaded[0] != paths:
            self._loaded = None
            shards = (read_shard(path, self.gold.strings, self.gold.inventory) for path in paths)
            silver = [vetted(shard, self.kinds) for shard in shards]
            self._loaded = paths, Batch.concatenate([self.gold, *silver])
        return self._loaded[1]

    def batches(
        self, after: Sequence[int] = (0, -1)
    ) -> Iterator[tuple[list[int], Callable[[], Batch]]]:
        for number in count(after[0]):
            pool, random = self._pool(number), np.random.default_rng([self.seed, number, 0])
            first_silver, total = len(self.gold.lengths), len(pool.lengths)
            phase = random.integers(min(_PASSAGE, total - first_silver))
            silver = np.arange(first_silver + phase, total, _PASSAGE)
            wanted = round(len(silver) * self.gold_share / (1 - self.gold_share))
            firsts = random.permutation([*silver, *random.integers(first_silver, size=wanted)])
            sizes = np.minimum(_PASSAGE, total - firsts)
            ends = (pool.starts + pool.lengths)[firsts + sizes - 1]
            groups = runs(changes((ends - pool.starts[firsts]).cumsum() // self.words))
            for i, (start, length) in enumerate(zip(*groups)):
                if [number, i] > list(after):
                    chosen = slice(start, start + length)
                    random = np.random.default_rng([self.seed, number, 1, i])
                    yield (
                        [number, i],
                        partial(self._batch, pool, firsts[chosen], sizes[chosen], random),
                    )

    def _batch(
        self, pool: Batch, firsts: np.ndarray, sizes: np.ndarray, random: np.random.Generator
    ) -> Batch:
        passage, sentences = ragged(firsts, sizes)
        starts, lengths = pool.starts[sentences], pool.lengths[sentences]
        stopped = np.isin(pool.columns["ORTH"][starts + lengths - 1], self._stops) & (lengths > 1)
        batch = pool.take(
            starts, lengths - (stopped & (random.random(len(starts)) < _UNPUNCTUATED))
        )
        document = passage[batch.sentence]
        batch.columns |= {"document": document}
        case = np.cumsum(list(_CASES.values())).searchsorted(random.random(len(firsts)))[document]
        words = batch.columns["ORTH"]
        for i, change in enumerate(_CASES):
            words[case == i] = [self._recase(change, key) for key in words[case == i].tolist()]
        omitted = np.zeros(len(batch), dtype=bool)
        for relation, rate in _OMITTED.items():
            is_chosen = (random.random(len(firsts)) < rate)[document]
            omitted |= is_chosen & (batch.columns["DEP"] == np.uint64(batch.strings.add(relation)))
        return without_tokens(batch, omitted)


def without_tokens(batch: Batch, omitted: np.ndarray) -> Batch:
    """Leave out these tokens, but for those that are heads, predicates or arguments."""
    args, kept = batch.arguments, ~omitted
    for needed in (
        batch.tree.heads,
        batch.predicates.token,
        one_head_each(args, batch.tree).head,
        args.head,
    ):
        kept[needed[needed >= 0]] = True
    before = np.concatenate([[0], kept.cumsum(), [-1]])  # so that -1 stays -1
    return Batch(
        batch.strings,
        batch.inventory,
        {name: column[kept] for name, column in batch.columns.items()},
        before[batch.starts + batch.lengths] - before[batch.starts],
        before[batch.heads[kept]],
        replace(batch.predicates, token=before[batch.predicates.token]),
        replace(args, start=before[args.start], end=before[args.end], head=before[args.head]),
    )
