"""Seeded choices that are the same in every release of Python."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from random import Random


class Chance:
    def __init__(self, seed: int | str) -> None:
        self._source = Random(str(seed))  # as text, or -5 and 5 would be one seed

    def below(self, count: int) -> int:
        return int(self._source.random() * count)  # only `random` promises its stream for good

    def weighted(self, weights: Sequence[float]) -> int:
        """An index, each as likely as its weight."""
        totals = list(accumulate(weights))
        return bisect(totals, self._source.random() * totals[-1], hi=len(totals) - 1)
