"""The options of maps for 2D games and for the table: Tiled's ground, cells, and the chart."""

from dataclasses import dataclass

from terrain.options.declare import option
from terrain.options.kinds import Choice, InputFile, Line, Size, Whole
from terrain.options.paper import Paper, PaperSize
from terrain.recipe.cell_types import CellType, CellTypes
from terrain.recipe.tileset_file import TerrainTable, TilesetFile

GRIDS, CHART_STYLES = ("square", "hex", "hex-flat"), ("fantasy", "ink", "topographic")
MOST_CELLS = 512  # along a side
TABLETOP = "Tiles, cells and charts"


class CellCounts(Size):
    """One number is kept alone: the other side then follows from the map's shape."""

    def parse(self, value: object) -> tuple[int, int]:
        columns, rows = super().parse(value)
        is_pair = len(value) == 2 if isinstance(value, list | tuple) else not _is_number(value)
        return columns, rows if is_pair else 0

    def dump(self, value: tuple[int, int]) -> int | str:
        return f"{value[0]}x{value[1]}" if value[1] else value[0]


def _is_number(value: object) -> bool:
    return str(value).strip().lstrip("+").isdecimal()


@dataclass(frozen=True, kw_only=True)
class Tabletop:
    tiled_ground: str | None = option(
        None, Choice("height", "biome"), "What Tiled's ground follows: height or biome", TABLETOP
    )
    tileset: InputFile | None = option(
        None, TilesetFile(), "Your own Tiled tileset, a .tsx with a terrain set", TABLETOP
    )
    tileset_terrains: tuple[tuple[str, str], ...] | None = option(
        None, TerrainTable(), "Which of its terrains stands for each of ours", TABLETOP
    )
    grid: str | None = option(
        None, Choice(*GRIDS), "The cells' shape: square, hex (pointy) or hex-flat", TABLETOP
    )
    cells: tuple[int, int] | None = option(
        None,
        CellCounts(1, MOST_CELLS),
        "Cells along the longer side, 40 if not given, or columns by rows",
        TABLETOP,
    )
    cell_types: tuple[CellType, ...] | None = option(
        None, CellTypes(), "A table of cell types and costs in place of ours", TABLETOP, "preset"
    )
    chart_style: str | None = option(
        None, Choice(*CHART_STYLES), "fantasy (the default), ink or topographic", TABLETOP
    )
    title: str | None = option(None, Line(120), "The chart's title", TABLETOP)
    paper: Paper | None = option(
        None,
        PaperSize(),
        "The chart's sheet, such as A2, letter or 50x70cm; A3 if not given",
        TABLETOP,
    )
    dpi: int | None = option(
        None, Whole(10, 1200), "Pixels to an inch in chart.png, 150 if not given", TABLETOP
    )
