"""The figures' one visual style. A scene names tones; a theme says what colour each is."""

from typing import Literal, get_args

Rgb = tuple[int, int, int]
Accent = Literal["blue", "orange", "green", "red", "purple"]
Tone = Literal[
    "paper",
    "panel",
    "rule",
    "faint",
    "muted",
    "ink",
    Accent,
    "pale blue",
    "pale orange",
    "pale green",
    "pale red",
    "pale purple",
    "light square",
    "dark square",
    "piece",
]
Paint = Tone | Rgb

ACCENTS: tuple[Accent, ...] = get_args(Accent)
PALE: dict[Accent, Tone] = {
    "blue": "pale blue",
    "orange": "pale orange",
    "green": "pale green",
    "red": "pale red",
    "purple": "pale purple",
}
THEMES = ("light", "dark")
# Paper-coloured text can be read on any accent, and ink on any pale tone, in both themes.
_COLOURS: dict[Tone, tuple[str, str]] = {
    "paper": ("ffffff", "12161f"),
    "panel": ("f0f3f7", "1f2633"),
    "rule": ("d5dbe4", "364052"),
    "faint": ("9aa5b5", "66738a"),
    "muted": ("586476", "a3aec0"),
    "ink": ("1a2230", "eef2f8"),
    "blue": ("2463c9", "72abff"),
    "orange": ("c2570c", "ffac5e"),
    "green": ("12805c", "56d3a2"),
    "red": ("cc2f44", "ff8590"),
    "purple": ("7a45c7", "bf9bff"),
    "pale blue": ("dce9fc", "1d3559"),
    "pale orange": ("fde7d0", "4d331b"),
    "pale green": ("d5f2e5", "164236"),
    "pale red": ("fcdfe2", "52242d"),
    "pale purple": ("ebe1fb", "382a58"),
    "light square": ("eef2f8", "b7c4d8"),
    "dark square": ("aec2df", "7f94b5"),
    "piece": ("1a2230", "12161f"),
}


def colour_of(paint: Paint, theme: str) -> Rgb:
    if isinstance(paint, tuple):
        return paint
    red, green, blue = bytes.fromhex(_COLOURS[paint][THEMES.index(theme)])
    return red, green, blue
