"""The options that pick a part of the world and decide how it is drawn."""

import re
from dataclasses import dataclass
from numbers import Real

from terrain.errors import TerrainError
from terrain.options.declare import option
from terrain.options.kinds import InputFile, Kind, Many, Number, Size, Switch, Whole
from terrain.options.palette_option import DEFAULT_PALETTE, PALETTE
from terrain.recipe.biomes import Biome, BiomeTable
from terrain.recipe.ground import PEOPLE
from terrain.recipe.names import STYLES, Names

LARGEST_SIZE = 16385
DEEPEST_ZOOM = 30
FARTHEST_TILE = 10**9
MAP, PICTURE, CLIMATE = "Map", "Picture", "Climate"


class TileAddress(Kind[tuple[int, int, int]]):
    metavar = "Z/X/Y"
    allowed = f"Z/X/Y, with Z from 0 to {DEEPEST_ZOOM} and X and Y from -10^9 to 10^9"

    def parse(self, value: object) -> tuple[int, int, int]:
        parts = re.split("[/,]", value) if isinstance(value, str) else value
        try:
            zoom, x, y = Many(Whole(-FARTHEST_TILE, FARTHEST_TILE), 3, 3).parse(parts)
            return Whole(0, DEEPEST_ZOOM).parse(zoom), x, y
        except TerrainError:
            raise self.refuse(value) from None

    def dump(self, value: tuple[int, int, int]) -> str:
        return "/".join(map(str, value))


class Direction(Kind[tuple[float, float]]):
    """Degrees clockwise from north, then degrees above the horizon."""

    metavar = "BEARING,ALTITUDE"
    allowed = "a bearing from 0 to 360 and an altitude from 1 to 89, such as 315,45"

    def __init__(self, usual_altitude: float) -> None:
        self.usual_altitude = usual_altitude

    def parse(self, value: object) -> tuple[float, float]:
        parts = [value] if isinstance(value, Real) else value
        try:
            bearing, altitude, *_ = *Many(Number(0, 360), 1, 2).parse(parts), self.usual_altitude
            return bearing, Number(1, 89).parse(altitude)
        except TerrainError:
            raise self.refuse(value) from None

    def dump(self, value: tuple[float, float]) -> list[float]:
        return list(value)


class ContourInterval(Kind[float | str]):
    metavar = "[METRES]"
    allowed = "metres from 0.001 to 100000, auto, or 0 for none"

    def parse(self, value: object) -> float | str:
        word = str(value).lower() if isinstance(value, str | bool) else ""
        if word in ("auto", "true", "false"):
            return 0.0 if word == "false" else "auto"
        try:
            metres = Number(0, 100_000).parse(value)
            return metres and Number(0.001, 100_000).parse(metres)
        except TerrainError:
            raise self.refuse(value) from None


@dataclass(frozen=True, kw_only=True)
class Look:
    size: tuple[int, int] = option(
        (513, 513), Size(2, LARGEST_SIZE), "Samples across, or width by height; 2 to 16385", MAP
    )
    tile: tuple[int, int, int] | None = option(
        None, TileAddress(), "One of the 2^Z by 2^Z tiles of the home square, or beyond it", MAP
    )

    palette: str | InputFile = option(
        DEFAULT_PALETTE,
        PALETTE,
        "A built-in, or a .toml, .gpl, .hex or .cpt file; some landscapes have their own",
        PICTURE,
    )
    shade: bool | None = option(None, Switch(), "Hillshade; the default is the palette's", PICTURE)
    sun: tuple[float, float] = option(
        (315.0, 45.0), Direction(45.0), "Where the light comes from, in degrees", PICTURE
    )
    contours: float | str = option(
        0.0, ContourInterval(), "Draw contour lines, this far apart or as suits the relief", PICTURE
    )
    scale: int = option(1, Whole(1, 256), "Draw each cell as a square of this many pixels", PICTURE)
    camera: tuple[float, float] = option(
        (205.0, 30.0), Direction(30.0), "Where the render layer is seen from, in degrees", PICTURE
    )

    latitude: float = option(47.0, Number(-90, 90), "Degrees north of the equator", CLIMATE)
    wind: float = option(270.0, Number(0, 360), "The bearing that rain comes from", CLIMATE)
    rain: float = option(0.5, Number(0, 1), "From desert to drenched", CLIMATE)
    biomes: tuple[Biome, ...] | None = option(
        None, BiomeTable(), "A table of biomes to use in place of ours", CLIMATE, place="preset"
    )

    names: str | InputFile | None = option(
        None, Names(), f"Names in the style of {', '.join(STYLES)}, or from a .txt list", PEOPLE
    )

    @property
    def zoom(self) -> int:
        return self.tile[0] if self.tile else 0
