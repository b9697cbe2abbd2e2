"""Seeded choices that are the same in every release of Python."""

from random import Random


class Chance:
    def __init__(self, seed: int | str) -> None:
        self._source = Random(str(seed))  # as text, or -5 and 5 would be one seed

    def below(self, count: int) -> int:
        return int(self._source.random() * count)  # only `random` promises its stream for good
