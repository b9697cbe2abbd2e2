"""Values written as ranges: 0-5, -3-3, and lists of seeds such as 1-20,42."""

import re

from terrain.errors import TerrainError, quoted
from terrain.options.kinds import Kind, Seed

_RANGE = re.compile(r"\s*([-+]?[0-9]{1,100})\s*(?:(?:-|\.\.)\s*([-+]?[0-9]{1,100})\s*)?")


class WholeRange(Kind[range]):
    """One whole number, or the first and last of several."""

    metavar = "N|FIRST-LAST"

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high
        self.allowed = f"a whole number or a range such as 0-5, from {low} to {high}"

    def parse(self, value: object) -> range:
        span = _span(str(value))
        if span is None or not self.low <= span[0] <= span[-1] <= self.high:
            raise self.refuse(value)
        return span


class Seeds(Kind[tuple[int | str, ...]]):
    metavar = "LIST"
    allowed = "whole numbers, ranges or words with commas between, such as 1-20,42"

    def __init__(self, most: int) -> None:
        self.most = most

    def parse(self, value: object) -> tuple[int | str, ...]:
        parts: list[range | tuple[int | str]] = []
        for item in str(value).split(","):
            # "1-" or "1;2" would do as text, but nobody means that.
            mistyped = not re.fullmatch(r"\s*[-+]?[0-9]+\s*", item) and all(
                letter.isdigit() or (not letter.isalpha() and letter < "\u2100") for letter in item
            )
            if (span := _span(item)) is None and mistyped:
                raise self.refuse(item.strip() or value)
            parts.append(span or (Seed().parse(item),))
        count = sum(part.stop - part.start if isinstance(part, range) else 1 for part in parts)
        if count > self.most:
            raise TerrainError(f"that is {count:,} seeds; the limit is {self.most:,}.")
        return tuple(dict.fromkeys(seed for part in parts for seed in part))


def _span(text: str) -> range | None:
    if (match := _RANGE.fullmatch(text)) is None:
        return None
    first, last = int(match[1]), int(match[2] or match[1])
    if first > last:
        raise TerrainError(f"{quoted(text.strip())} runs backwards; give {last}-{first}.")
    return range(first, last + 1)
