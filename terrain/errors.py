"""The one error that users see, and help with wording it."""

from collections.abc import Iterable

LONGEST_QUOTE = 60


class TerrainError(ValueError):
    """Bad input. The message names the cause and what is allowed, in a line or two."""


def quoted(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number that long"
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."


def suggest(name: str, names: Iterable[str]) -> str:
    """A sentence offering the near miss, or else all the names when they are few."""
    from difflib import get_close_matches

    known = list(names)
    if close := get_close_matches(name.lower(), known, n=1):
        return f"Did you mean {close[0]}?"
    return f"Choose from {', '.join(known)}." if len(known) <= 32 else "See --help."
