"""An endless, seeded stream of training batches from a teacher's shards and gold data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from ..batch.batch import Batch
from ..kernels.arrays import changes, ragged, runs
from ..stages.kinds import KindFinder
from .silver import read_shard
from .styles import Restyler, Styles
from .subjects import with_understood_subjects
from .vetting import vetted

# Shards are shuffled together in pools of about this many bytes (six bytes a word).
POOL_BYTES = 40_000_000
# Sentences stay together in passages, from which sentence boundaries are learned.
_PASSAGE = 5
_COLUMNS = ("ORTH", "LEMMA", "POS", "TAG", "DEP", "covered")


class BatchStream:
    """Shuffles the shards' passages, vets them, mixes in gold ones, and restyles some.

    gold_share: the share of sentences that come from `gold`.
    words: the size of a batch.
    """

    def __init__(
        self,
        shards: Sequence[Path],
        gold: Batch,
        *,
        kinds: KindFinder,
        styles: Styles,
        gold_share: float,
        words: int,
        seed: int,
    ) -> None:
        self.shards, self.gold_share, self.words, self.seed = shards, gold_share, words, seed
        columns = {name: gold.columns[name] for name in _COLUMNS}
        self.gold = replace(gold, columns=columns, arguments=gold.arguments.certain())
        self.kinds, self.restyle = kinds, Restyler(styles, gold.strings)
        self._loaded: tuple[list[Path], Batch] | None = None

    def _pool(self, number: int) -> Batch:
        """Return the gold sentences, then a pool's. Each pass deals the shards into pools anew."""
        size = sum(path.stat().st_size for path in self.shards)
        pools = min(-(-size // POOL_BYTES), len(self.shards))
        order = np.random.default_rng([self.seed, number // pools]).permutation(len(self.shards))
        paths = [self.shards[i] for i in sorted(order[number % pools :: pools])]
        if self._loaded is None or self._loaded[0] != paths:
            self._loaded = None
            shards = (read_shard(path, self.gold.strings, self.gold.inventory) for path in paths)
            silver = [vetted(shard, self.kinds) for shard in shards]
            pool = Batch.concatenate([self.gold, *silver])
            if words := self.restyle.styles.subjects:
                pool = with_understood_subjects(pool, **words)
            self._loaded = paths, pool
        return self._loaded[1]

    def batches(
        self, after: Sequence[int] | None = None
    ) -> Iterator[tuple[list[int], Callable[[], Batch]]]:
        """Yield (position, a function that makes the gold batch), going on after a position."""
        after = after or (0, -1)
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
        batch = pool.sentences(sentences)
        batch.columns |= {"document": passage[batch.sentence]}
        return self.restyle(batch, random)
