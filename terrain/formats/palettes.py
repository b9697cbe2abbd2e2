"""Reads palettes: our TOML, GIMP's .gpl, Lospec's .hex and GMT's .cpt."""

import math
import re
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from terrain.draw.palette import Colour, Palette, Ramp, nearest
from terrain.errors import TerrainError, quoted, suggest
from terrain.options.kinds import InputFile, Number, Switch, Text, Tint
from terrain.options.palette_option import PALETTE, PALETTE_FOLDER
from terrain.options.presets import locate_key, read_toml

MOST_COLOURS = 4096
ABYSS = 48  # a colour with no channel above this may be the deepest water, whatever its hue
GRADUAL_STEP = 80  # the distance in red, green and blue within which a ramp's neighbours lie
FEWEST_GRADUAL = 8  # fewer colours may lie that close by chance
_HEX_COLOUR = re.compile(r"#?([0-9a-fA-F]{6})(\s*(;|//|#\s).*|\s+[^0-9a-fA-F#].*|,)?")
_HEX_COMMENT = re.compile(r"$|;|//|#(?![0-9a-fA-F]{3,}\b)")  # "#12345" is a mistyped colour
_TOML_KEYS = ("description", "sea", "land", "smooth", "shaded", "exact", "rock", "river", "biomes")


@lru_cache(maxsize=32)
def load_palette(choice: str | InputFile) -> Palette:
    """The palette that a `--palette` option names."""
    file = PALETTE.file.parse(PALETTE_FOLDER / f"{choice}.toml") if type(choice) is str else choice
    assert isinstance(file, InputFile)
    if file.suffix == ".toml":
        return _read_toml_palette(file)
    if file.suffix == ".cpt":
        from terrain.formats.cpt import read_cpt

        return read_cpt(file)
    colours = _read_gpl(file) if file.suffix == ".gpl" else _read_hex(file)
    if not 2 <= len(colours) <= MOST_COLOURS:
        raise TerrainError(
            f"{file.name} holds {len(colours)} colours; a palette needs 2 to {MOST_COLOURS}."
        )
    return _from_colour_list(colours)


def _read_toml_palette(file: InputFile) -> Palette:
    table = {key.lower(): value for key, value in read_toml(file).items()}
    for key in ("sea", "land"):
        if key not in table:
            raise TerrainError(f'{file.name} has no {key} colours; add {key} = ["#rrggbb", ...].')
    fields: dict[str, Any] = {}
    for key in sorted(table, key=lambda key: key != "smooth"):  # the ramps depend on it
        value = table[key]
        try:
            if key not in _TOML_KEYS:
                raise TerrainError(f"a palette has no such key. {suggest(key, _TOML_KEYS)}")
            if key in ("sea", "land"):
                fields[key] = _ramp(value, fields.get("smooth", True))
            elif key in ("rock", "river"):
                fields[key] = Tint().parse(value)
            else:
                fields[key] = (Text(500) if key == "description" else Switch()).parse(value)
        except TerrainError as error:
            raise TerrainError(f"{locate_key(file, key)}: {error}") from None
    fields.pop("smooth", None)
    return Palette(**fields)


def _ramp(entries: object, smooth: bool) -> Ramp:
    if not isinstance(entries, list) or not 1 <= len(entries) <= MOST_COLOURS:
        raise TerrainError(f"give a list of 1 to {MOST_COLOURS} colours.")
    if all(isinstance(entry, str) for entry in entries):
        return Ramp.even([Tint().parse(entry) for entry in entries], smooth=smooth)
    if not all(isinstance(entry, list) and len(entry) == 2 for entry in entries):
        raise TerrainError('give all colours as "#rrggbb", or all as [position, "#rrggbb"].')
    stops = [(Number(0, 1).parse(at), Tint().parse(colour)) for at, colour in entries]
    if stops != sorted(stops, key=lambda stop: stop[0]):
        raise TerrainError("positions must rise from 0, the shore, to 1.")
    return Ramp.of(stops, smooth=smooth)


def _read_gpl(file: InputFile) -> list[Colour]:
    colours = []
    for number, line in enumerate(file.text().splitlines(), 1):
        if re.match(r"\s*($|#|GIMP Palette|Name:|Columns:|Channels:)", line, re.IGNORECASE):
            continue
        match = re.match(r"\s*([0-9]{1,3})\s+([0-9]{1,3})\s+([0-9]{1,3})(\s|$)", line)
        if not match or max(int(match[i]) for i in (1, 2, 3)) > 255:
            raise TerrainError(
                f"{file.name}, line {number}: {quoted(line)} is not three numbers from 0 to 255."
            )
        colours.append((int(match[1]), int(match[2]), int(match[3])))
    return colours


def _read_hex(file: InputFile) -> list[Colour]:
    colours = []
    for number, line in enumerate(file.text().splitlines(), 1):
        if match := _HEX_COLOUR.fullmatch(line.strip()):
            colours.append(Tint().parse(f"#{match[1]}"))
        elif not _HEX_COMMENT.match(line.strip()):
            raise TerrainError(f"{file.name}, line {number}: {quoted(line)} is not rrggbb.")
    return colours


def _from_colour_list(colours: list[Colour]) -> Palette:
    """These formats give no heights. A ramp keeps its order, from the sea floor to the peaks;
    any other list is a box of paints for the retro look."""
    blues = [colour for colour in colours if _is_blue(colour)]
    is_gradual = _is_gradual(colours)
    if is_gradual and _sea_colours(colours[::-1]) and not _sea_colours(colours):
        colours = colours[::-1]
    sea = _sea_colours(colours)
    if is_gradual or set(blues) <= set(sea):
        count = len(sea) if 0 < len(sea) < len(colours) else max(1, len(colours) // 4)
        ramps = (Ramp.even(part, smooth=False) for part in (colours[:count][::-1], colours[count:]))
        return Palette(next(ramps), next(ramps), exact=True)
    look = load_palette("retro")
    others = [colour for colour in colours if colour not in blues]
    return Palette(_painted(look.sea, blues), _painted(look.land, others), exact=True)


def _sea_colours(colours: list[Colour]) -> list[Colour]:
    """The start of the list, up to its last blue before any colour that water cannot have."""
    watery = list(takewhile(lambda each: max(each) <= ABYSS or each[2] >= max(each[:2]), colours))
    return watery[: max((i for i, each in enumerate(watery, 1) if _is_blue(each)), default=0)]


def _is_gradual(colours: list[Colour]) -> bool:
    """Whether each colour is close to the next, but for one jump at the shore."""
    jumps = sum(math.dist(*pair) > GRADUAL_STEP for pair in pairwise(colours))
    return len(colours) >= FEWEST_GRADUAL and jumps <= 1


def _is_blue(colour: Colour) -> bool:
    red, green, blue = colour
    return blue > red + 30 and blue >= green and green >= red


def _painted(look: Ramp, paints: list[Colour]) -> Ramp:
    positions = np.arange(64) / 64
    chosen = nearest(look.at(positions + 1 / 128), paints)
    stops = [(float(at), paints[i]) for at, i in zip(positions, chosen, strict=True)]
    ramp = Ramp.of(stops, smooth=False)
    # Stops past the end never show as bands, but they keep every paint at hand for shading.
    spare = tuple(paint for paint in paints if paint not in ramp.colours)
    beyond = (2.0,) * (len(spare) + 1)
    return Ramp(ramp.positions + beyond, (*ramp.colours, ramp.colours[-1], *spare))
