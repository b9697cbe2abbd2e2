"""Reads GMT colour tables (.cpt)."""

import colorsys
import math
import re

import numpy as np

from terrain.draw.palette import Colour, Palette, Ramp
from terrain.errors import TerrainError, quoted
from terrain.options.kinds import InputFile, Number, Tint

Stop = tuple[float, Colour]
_SEA_FOR_LAND_TABLES = Ramp.even([(110, 170, 205), (24, 62, 116)])


def read_cpt(file: InputFile) -> Palette:
    """Each side of 0 is stretched to fit; a table that lies on one side colours that side."""
    text = file.text()
    hsv = re.search(r"COLOR_MODEL\s*=\s*\+?HSV", text, re.IGNORECASE) is not None
    stops: list[Stop] = []
    for number, line in enumerate(text.splitlines(), 1):
        words = line.partition(";")[0].split()
        if not words or words[0].startswith("#") or words[0].upper() in ("B", "F", "N"):
            continue
        try:
            start, end = _slice(words, hsv)
            if start[0] >= end[0] or (stops and start[0] < stops[-1][0]):
                raise TerrainError("heights must rise from slice to slice.")
        except TerrainError as error:
            raise TerrainError(f"{file.name}, line {number}: {error}") from None
        stops += [start, end]
    if not stops:
        raise TerrainError(f"{file.name} holds no slices such as: 0 #306040 100 #f0e0c0")

    low, high = stops[0][0], stops[-1][0]
    if low >= 0:
        return Palette(_SEA_FOR_LAND_TABLES, _stretched(stops))
    if high <= 0:
        return Palette(_stretched(stops[::-1]), Ramp.even([(150, 150, 140), (245, 245, 240)]))
    pairs = list(zip(stops[::2], stops[1::2], strict=True))
    sea = [stop for a, b in pairs if a[0] < 0 for stop in (a, b if b[0] <= 0 else _shore(a, b))]
    land = [stop for a, b in pairs if b[0] > 0 for stop in (a if a[0] >= 0 else _shore(a, b), b)]
    return Palette(_stretched(sea[::-1]), _stretched(land))


def _slice(words: list[str], hsv: bool) -> tuple[Stop, Stop]:
    if words[-1].upper() in ("L", "U", "B"):  # says which end a legend labels
        words = words[:-1]
    if len(words) not in (4, 8):
        raise TerrainError(f"{quoted(' '.join(words))} is not: height colour height colour.")
    half = len(words) // 2
    start, end = (
        (Number(-1e12, 1e12).parse(part[0]), _colour(("-" if hsv else "/").join(part[1:])))
        for part in (words[:half], words[half:])
    )
    return start, end


def _colour(word: str) -> Colour:
    word = word.partition("@")[0]  # transparency
    channels: tuple[float, ...]
    if re.fullmatch(r"[0-9.]+", word):
        channels = (Number(0, 255).parse(word),) * 3
    elif word.count("/") == 2:
        channels = tuple(Number(0, 255).parse(part) for part in word.split("/"))
    elif word.count("-") == 2:
        hue, saturation, value = word.split("-")
        unit = Number(0, 1).parse
        fractions = colorsys.hsv_to_rgb(
            Number(0, 360).parse(hue) / 360, unit(saturation), unit(value)
        )
        channels = tuple(255 * fraction for fraction in fractions)
    elif grey := re.fullmatch(r"gr[ae]y([0-9]{1,3})", word.lower()):
        channels = (Number(0, 100).parse(grey[1]) * 2.55,) * 3
    else:
        return Tint().parse(word)
    red, green, blue = (math.floor(channel + 0.5) for channel in channels)
    return red, green, blue


def _shore(below: Stop, above: Stop) -> Stop:
    red, green, blue = np.rint(Ramp.of([below, above]).at(0)).astype(int).tolist()
    return 0.0, (red, green, blue)


def _stretched(stops: list[Stop]) -> Ramp:
    first, last = stops[0][0], stops[-1][0]
    return Ramp.of([((height - first) / (last - first), colour) for height, colour in stops])
