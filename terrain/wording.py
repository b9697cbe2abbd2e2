"""Numbers and lists as a caption says them."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shortened(value: object, longest: int = 12) -> str:
    """Long text, or a long number, with its middle left out."""
    text, half = str(value), (longest - 1) // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[-half:]}"


def in_full(number: int, longest: int = 40) -> str:
    digits = len(str(number))
    return str(number) if digits <= longest else f"{shortened(number, 21)} ({digits:,} digits)"


def ends(items: Sequence[T], most: int) -> list[T | None]:
    """At most `most` entries: all the items, or the first and last with None for the rest."""
    if len(items) <= most:
        return list(items)
    return [*items[: most // 2], None, *items[len(items) - (most - 1) // 2 :]]


def listed(items: Sequence[object], most: int = 16, between: str = ", ") -> str:
    return between.join("…" if item is None else str(item) for item in ends(items, most))
