"""The Towers of Hanoi. Disk 1 is the smallest."""

from collections.abc import Iterator
from typing import NamedTuple

Move = tuple[int, str, str]  # disk, from, to


def hanoi(n: int, source: str = "A", target: str = "C", spare: str = "B") -> Iterator[Move]:
    """Move the smaller disks out of the way, move the largest, and put them back on top of it."""
    if n > 0:
        yield from hanoi(n - 1, source, spare, target)
        yield n, source, target
        yield from hanoi(n - 1, spare, target, source)


def calls_making(
    number: int, n: int, source: str = "A", target: str = "C", spare: str = "B"
) -> Iterator[tuple[int, str, str, str]]:
    """The arguments of the calls that are under way at a move, from the outermost in."""
    yield n, source, target, spare
    own = 2 ** (n - 1)
    if number < own:
        yield from calls_making(number, n - 1, source, spare, target)
    elif number > own:
        yield from calls_making(number - own, n - 1, spare, target, source)


class Call(NamedTuple):
    move: Move  # the call moves this many disks, and that disk itself
    number: int  # of its own move, from 1
    calls: tuple["Call", ...]


def call_tree(moves: list[Move], levels: int, start: int = 0, stop: int | None = None) -> Call:
    """The top levels of the calls that made the moves: each call's own is the middle of its run."""
    stop = len(moves) if stop is None else stop
    middle = (start + stop) // 2
    runs = ((start, middle), (middle + 1, stop)) if levels > 1 and middle > start else ()
    return Call(
        moves[middle], middle + 1, tuple(call_tree(moves, levels - 1, *run) for run in runs)
    )
