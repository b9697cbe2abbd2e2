"""Binary search of a sorted list. Indices count from 0."""

from collections.abc import Sequence
from typing import Any, NamedTuple

ABSENT = -1


class Call(NamedTuple):
    low: int
    middle: int | None  # None when nothing is left between low and high
    high: int


def search(wanted: Any, items: Sequence[Any], low: int, high: int, calls: list[Call]) -> int:
    if low > high:
        calls.append(Call(low, None, high))
        return ABSENT
    middle = (low + high) // 2
    calls.append(Call(low, middle, high))
    if wanted < items[middle]:
        return search(wanted, items, low, middle - 1, calls)
    if wanted > items[middle]:
        return search(wanted, items, middle + 1, high, calls)
    return middle
