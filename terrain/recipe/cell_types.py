"""The table that gives each cell of a game board its type and cost."""

from typing import Any, NamedTuple

from terrain.options.kinds import Kind, Line, Many, Number, Tint
from terrain.options.tables import Interval, Tables

MOST_TYPES = 64
MEASURES = ("sea", "lake", "shore", "height", "upland", "slope", "temperature", "moisture")
_ANY_SHARE, _MOST = (0.0, 1.0), (0.5, 1.0)


class CellType(NamedTuple):
    """A cell takes the first type whose ranges hold it, or else the last."""

    name: str
    colour: tuple[int, int, int] = (160, 160, 160)
    cost: float = 1.0  # of entering it on foot; 0 if that cannot be done
    sea: tuple[float, ...] = _ANY_SHARE  # the share of the cell that is sea
    lake: tuple[float, ...] = _ANY_SHARE
    shore: tuple[float, ...] = (0.0, 6.0)  # its neighbours across a sea's shore
    height: tuple[float, ...] = (-1e6, 1e6)  # metres
    upland: tuple[float, ...] = _ANY_SHARE  # its height, as a share of the world's highest
    slope: tuple[float, ...] = (0.0, 90.0)  # degrees
    temperature: tuple[float, ...] = (-100.0, 100.0)
    moisture: tuple[float, ...] = _ANY_SHARE
    biomes: tuple[str, ...] = ()  # its commonest must be one of these, if any are given


DEFAULT_CELL_TYPES = (
    CellType("ocean", (44, 92, 142), 0.0, sea=_MOST, shore=(0, 0)),
    CellType("coast", (84, 146, 186), 0.0, sea=_MOST),
    CellType("lake", (98, 166, 200), 0.0, lake=_MOST),
    CellType("mountains", (138, 130, 124), 4.0, upland=(0.42, 1)),
    CellType("snow", (232, 237, 242), 3.0, biomes=("snow",)),
    CellType("hills", (164, 152, 98), 2.0, upland=(0.24, 1)),
    CellType("tundra", (160, 166, 140), 1.5, biomes=("tundra", "scree")),
    CellType("desert", (228, 204, 146), 1.5, biomes=("desert",)),
    CellType("marsh", (98, 136, 112), 3.0, upland=(0, 0.04), slope=(0, 2.5), moisture=(0.62, 1)),
    CellType("jungle", (42, 116, 68), 3.0, biomes=("rainforest",)),
    CellType("forest", (76, 130, 68), 2.0, biomes=("forest", "taiga")),
    CellType("steppe", (194, 184, 116), 1.0, biomes=("steppe", "savanna")),
    CellType("plains", (148, 180, 94), 1.0),
)

_COLUMNS: dict[str, Kind[Any]] = {
    "name": Line(40),
    "colour": Tint(),
    "cost": Number(0, 1e6),
    **{name: Interval(*CellType._field_defaults[name]) for name in MEASURES},
    "biomes": Many(Line(40), 0, 64),
}


class CellTypes(Tables[CellType]):
    make, columns, most = CellType, _COLUMNS, MOST_TYPES
    allowed = f"1 to {MOST_TYPES} [[cell-types]] tables, each with a name"
