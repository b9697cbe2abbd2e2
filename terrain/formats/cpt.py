"""Reads GMT colour tables (.cpt)."""

import colorsys
import math
import re
import tomllib
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from terrain.draw.palette import Colour, Palette, Ramp
from terrain.errors import TerrainError, quoted
from terrain.options.kinds import InputFile, Number, Tint

Stop = tuple[float, Colour]
Slice = tuple[Stop, Stop]
FEWEST_HSV_STEPS = 16  # straight runs that stand for a slice; it gets one for each degree of hue
_SEA_FOR_LAND_TABLES = Ramp.even([(110, 170, 205), (24, 62, 116)])
_HEIGHT = Number(-1e12, 1e12)


def read_cpt(file: InputFile) -> Palette:
    """Each side of 0 is stretched to fit; a table that lies on one side colours that side."""
    slices = _slices(file)
    if not slices:
        raise TerrainError(f"{file.name} holds no slices such as: 0 #306040 100 #f0e0c0")
    stops = [stop for each in slices for stop in each]
    if stops[0][0] >= 0:
        return Palette(_SEA_FOR_LAND_TABLES, _stretched(stops))
    if stops[-1][0] <= 0:
        return Palette(_stretched(stops[::-1]), Ramp.even([(150, 150, 140), (245, 245, 240)]))
    sea = [stop for a, b in slices if a[0] < 0 for stop in (a, b if b[0] <= 0 else _shore(a, b))]
    land = [stop for a, b in slices if b[0] > 0 for stop in (a if a[0] >= 0 else _shore(a, b), b)]
    return Palette(_stretched(sea[::-1]), _stretched(land))


def _slices(file: InputFile) -> list[Slice]:
    text = file.text()
    hsv = re.search(r"COLOR_MODEL\s*=\s*\+?HSV", text, re.IGNORECASE) is not None
    lines = [
        (number, words)
        for number, line in enumerate(text.splitlines(), 1)
        if (words := line.partition(";")[0].split())
        and not words[0].startswith("#")
        and words[0].upper() not in ("B", "F", "N")
    ]
    # A categorical table has a key and a colour on each line. Keys below 0 are the sea's.
    is_categorical = all(len(words) == 2 for _, words in lines)
    below_sea = sum(words[0].startswith("-") for _, words in lines)
    slices: list[Slice] = []
    for place, (number, words) in enumerate(lines, -below_sea):
        try:
            if is_categorical:
                slices.append(((place, _colour(words[1])), (place + 1, _colour(words[1]))))
                continue
            (low, first), (high, last) = _ends(words, hsv)
            if low >= high or (slices and low < slices[-1][1][0]):
                raise TerrainError("heights must rise from slice to slice.")
            colours = _through_hues(first, last) if hsv else [_colour(first), _colour(last)]
            heights = np.linspace(low, high, len(colours)).tolist()
            slices += pairwise(zip(heights, colours, strict=True))
        except TerrainError as error:
            raise TerrainError(f"{file.name}, line {number}: {error}") from None
    return slices


def _ends(words: list[str], hsv: bool) -> list[tuple[float, str]]:
    if words[-1].upper() in ("L", "U", "B"):  # says which end a legend labels
        words = words[:-1]
    if len(words) not in (4, 8):
        raise TerrainError(f"{quoted(' '.join(words))} is not: height colour height colour.")
    half = len(words) // 2
    return [
        (_HEIGHT.parse(part[0]), ("-" if hsv else "/").join(part[1:]))
        for part in (words[:half], words[half:])
    ]


def _through_hues(first: str, last: str) -> list[Colour]:
    """GMT blends hue, saturation and value each in a straight line, never the short way round."""
    start, end = _hsv(first), _hsv(last)
    steps = max(FEWEST_HSV_STEPS, round(360 * abs(end[0] - start[0])))
    return [_from_hsv(*between) for between in np.linspace(start, end, steps + 1).tolist()]


def _hsv(word: str) -> tuple[float, float, float]:
    """Each from 0 to 1."""
    if word.count("-") != 2:
        return colorsys.rgb_to_hsv(*(channel / 255 for channel in _colour(word)))
    hue, saturation, value = word.partition("@")[0].split("-")
    share = Number(0, 1).parse
    return Number(0, 360).parse(hue) / 360, share(saturation), share(value)


def _from_hsv(hue: float, saturation: float, value: float) -> Colour:
    return _rounded(*(255 * share for share in colorsys.hsv_to_rgb(hue, saturation, value)))


def _colour(word: str) -> Colour:
    word = word.partition("@")[0]  # transparency
    if re.fullmatch(r"[0-9.]+", word):
        return _rounded(*(Number(0, 255).parse(word),) * 3)
    if word.count("/") == 2:
        return _rounded(*map(Number(0, 255).parse, word.split("/")))
    if word.count("/") == 3:  # per cent of cyan, magenta, yellow and black
        *inks, black = map(Number(0, 100).parse, word.split("/"))
        return _rounded(*(max(0, 100 - ink - black) * 2.55 for ink in inks))
    if word.count("-") == 2:
        return _from_hsv(*_hsv(word))
    if grey := re.fullmatch(r"gr[ae]y([0-9]{1,3})", word.lower()):
        return _rounded(*(Number(0, 100).parse(grey[1]) * 2.55,) * 3)
    try:
        return Tint().parse(_x11_colours().get(word.lower(), word))
    except TerrainError:
        raise TerrainError(f"{quoted(word)} is not r/g/b, h-s-v, #rrggbb or an X11 name.") from None


@cache
def _x11_colours() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("x11_colours.toml").read_text("utf-8"))
    shades = {
        f"{name}{number}": colour
        for name, colours in table["numbered"].items()
        for number, colour in enumerate(colours.split(), 1)
    }
    return {name: f"#{colour}" for name, colour in (table["plain"] | shades).items()}


def _rounded(*channels: float) -> Colour:
    red, green, blue = (math.floor(channel + 0.5) for channel in channels)
    return red, green, blue


def _shore(below: Stop, above: Stop) -> Stop:
    red, green, blue = np.rint(Ramp.of([below, above]).at(0)).astype(int).tolist()
    return 0.0, (red, green, blue)


def _stretched(stops: list[Stop]) -> Ramp:
    first, last = stops[0][0], stops[-1][0]
    return Ramp.of([((height - first) / (last - first), colour) for height, colour in stops])
