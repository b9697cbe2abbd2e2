"""Lays and draws hexagonal tiles: a few for each type of cell."""

from typing import NamedTuple

import numpy as np

from terrain.draw.relief import Pixels
from terrain.export.cells.board import ROW_PITCH, Board
from terrain.export.cells.files import notes_on_board
from terrain.export.cells.game import set_out
from terrain.export.cells.survey import type_table
from terrain.export.tiled import marks
from terrain.export.tiled.layout import Layout, tile_luck
from terrain.export.tiled.marks import DARK, PLAIN, TEXTURES, VARIANTS
from terrain.export.tiled.tileset import in_rows, in_tones
from terrain.export.tiled.tsx import add_properties, child, sheet_files, sheet_xml
from terrain.export.tiled.works import Works
from terrain.recipe.cell_types import CellType
from terrain.region import Region

TEXTURE_OF = {"ocean": "deep-water", "coast": "water", "lake": "water", "plains": "grass"}
EMBLEMS = {
    "mountains": marks.PEAK,
    "hills": marks.MOUND,
    "forest": marks.GROVE,
    "jungle": marks.PALM,
}


class Hexagon(NamedTuple):
    """In pixels, as if pointy. Tiled needs each to be even."""

    width: int
    side: int
    cap: int  # the height of each point

    @classmethod
    def across(cls, pixels: int) -> "Hexagon":
        width = pixels + pixels % 2
        return cls(width, 2 * round((ROW_PITCH * width - width // 4) / 2), width // 4)

    def mask(self) -> Pixels:
        """1 inside. Masks that are laid as Tiled lays them neither overlap nor leave a gap."""
        x = np.abs(np.arange(self.width) + 0.5 - self.width / 2)
        inset = np.floor(x * self.cap / (self.width / 2) + 0.5)
        partner = np.roll(inset, self.width // 2)
        rows = np.arange(self.side + 2 * self.cap)[:, None]
        return np.asarray((rows >= inset) & (rows < self.cap + self.side + partner), np.uint8)


def lay_hexes(region: Region) -> Layout:
    recipe, table = region.recipe, type_table(region.recipe)
    assert recipe.grid
    board = (
        Board.over(region, recipe.grid, (recipe.tiled_size, 0))
        if recipe.tiled_size
        else Board.of(region)
    )
    game, hexagon, is_flat = (
        set_out(region, board),
        Hexagon.across(recipe.tiled_pixels),
        board.grid != "hex",
    )
    mask = hexagon.mask().T if is_flat else hexagon.mask()
    pitch = (hexagon.width, hexagon.side + hexagon.cap)[:: -1 if is_flat else 1]
    size, first_centre = (mask.shape[1], mask.shape[0]), complex(board.centres()[0, 0])

    def scaled(run: complex) -> complex:
        return complex(run.real / board.across * pitch[0], run.imag / board.down * pitch[1])

    outline = board.outline()
    names = np.array([each.name for each in table])[game.types]
    return Layout(
        board=board,
        works=Works(size, tuple(map(scaled, (outline + np.roll(outline, -1)) / 2))),
        head={
            "orientation": "hexagonal",
            "hexsidelength": hexagon.side,
            "staggeraxis": "x" if is_flat else "y",
            "staggerindex": "odd",
        },
        to_pixels=lambda place: scaled(place - first_centre) + complex(*size) / 2,
        files=_files(table, mask),
        tile_count=len(table) * VARIANTS,
        ground=game.types * VARIANTS + tile_luck(recipe, board) % VARIANTS,
        is_walkable=np.array([each.cost > 0 for each in table])[game.types],
        is_water=game.survey.is_water,
        is_dry=~game.survey.is_water,
        is_fertile=~game.survey.is_water & (names != "desert"),
        rivers=game.rivers * ~game.survey.is_water,
        roads=game.roads,
        towns=game.towns,
        terrains=[each.name for each in table],
        about={"notes": [] if recipe.tiled_size else notes_on_board(region)},
    )


def _files(table: tuple[CellType, ...], mask: Pixels) -> dict[str, bytes]:
    tiles = [_tile(kind, variant, mask) for kind in table for variant in range(VARIANTS)]
    sheet = in_rows(np.array(tiles), VARIANTS)
    root = sheet_xml("terrain", "tileset", (mask.shape[1], mask.shape[0]), sheet)
    for number in range(len(tiles)):
        kind = table[number // VARIANTS]
        tile = child(root, "tile", id=number, type=kind.name)
        add_properties(tile, walkable=kind.cost > 0, cost=kind.cost)
    return sheet_files("tileset", root, sheet)


def _tile(kind: CellType, variant: int, mask: Pixels) -> Pixels:
    """A type whose name we have no drawing for is plain."""
    tones, pixels = np.full(mask.shape, PLAIN, np.uint8), min(mask.shape)
    name = TEXTURE_OF.get(kind.name, kind.name)
    if name in EMBLEMS or name in TEXTURES:
        art = (
            marks.drawn(EMBLEMS[name], pixels)
            if name in EMBLEMS
            else marks.texture(name, variant, pixels)
        )
        top, left = (
            (outer - inner) // 2 for outer, inner in zip(mask.shape, art.shape, strict=True)
        )
        art[art == marks.CLEAR], art[art == marks.TRUNK] = PLAIN, marks.DARKEST
        tones[top : top + len(art), left : left + art.shape[1]] = art
    around = np.pad(mask, 1)
    tones[(around[2:, 1:-1] & around[1:-1, 2:]) == 0] = DARK
    tile: Pixels = in_tones(np.array(kind.colour, float))[tones] * mask[..., None]
    return tile
