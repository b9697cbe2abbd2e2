"""The table that turns climate into biomes, and the form in which a preset replaces it."""

from typing import Any, NamedTuple

from terrain.options.kinds import Kind, Number, Text, Tint
from terrain.options.tables import Interval, Tables

MOST_BIOMES = 64


class Biome(NamedTuple):
    """Dry land takes the first biome whose ranges hold it, or else the last."""

    name: str
    colour: tuple[int, int, int]
    temperature: tuple[float, ...] = (-100.0, 100.0)  # yearly mean in degrees Celsius
    moisture: tuple[float, ...] = (0.0, 1.0)
    slope: tuple[float, ...] = (0.0, 90.0)  # degrees
    trees: float = 0.0  # the share of places that hold one
    rocks: float = 0.02


WATER_BIOMES = (
    Biome("sea", (35, 88, 140), rocks=0),
    Biome("lake", (62, 134, 170), rocks=0),
    Biome("river", (80, 156, 196), rocks=0),
)
DEFAULT_BIOMES = (
    Biome("snow", (228, 232, 238), temperature=(-100, 1), slope=(0, 46), rocks=0.01),
    Biome("rock", (132, 125, 116), slope=(37, 90), rocks=0.35),
    Biome("scree", (143, 136, 122), temperature=(-100, 2.2), rocks=0.3),
    Biome("tundra", (128, 128, 88), temperature=(2.2, 3.8), trees=0.01, rocks=0.12),
    Biome("desert", (218, 191, 140), temperature=(10, 100), moisture=(0, 0.14), rocks=0.06),
    Biome("steppe", (172, 158, 108), moisture=(0, 0.27), trees=0.01, rocks=0.05),
    Biome("taiga", (44, 76, 52), temperature=(3.8, 7), moisture=(0.36, 1), trees=0.8),
    Biome("savanna", (156, 150, 82), temperature=(20, 100), moisture=(0, 0.45), trees=0.1),
    Biome("grassland", (122, 142, 74), moisture=(0, 0.45), trees=0.05),
    Biome("rainforest", (34, 88, 42), temperature=(20, 100), moisture=(0.6, 1), trees=1.0),
    Biome("forest", (62, 104, 52), trees=0.75),
)

_COLUMNS: dict[str, Kind[Any]] = {
    "name": Text(40),
    "colour": Tint(),
    "temperature": Interval(-100, 100),
    "moisture": Interval(0, 1),
    "slope": Interval(0, 90),
    "trees": Number(0, 1),
    "rocks": Number(0, 1),
}


class BiomeTable(Tables[Biome]):
    make, columns, most = Biome, _COLUMNS, MOST_BIOMES
    required, taken = ("name", "colour"), tuple(biome.name for biome in WATER_BIOMES)
    allowed = f"1 to {MOST_BIOMES} [[biomes]] tables, each with a name and a colour"
