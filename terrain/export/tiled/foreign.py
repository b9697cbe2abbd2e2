"""The user's own tileset: what its terrain set can show, and our ground made to fit that."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain.errors import TerrainError, quoted, suggest
from terrain.export.tiled.mending import mended
from terrain.export.tiled.terrains import tile_corners
from terrain.export.tiled.tsx import as_xml
from terrain.options.kinds import InputFile
from terrain.recipe.tileset_file import STAND_INS

Corners = tuple[int, ...]  # north-west, north-east, south-west, south-east
Table = tuple[tuple[str, str], ...] | None
LARGEST_TILE = 512  # pixels
WATERS = ("deep-water", "water")


class ForeignTileset(NamedTuple):
    name: str
    size: tuple[int, int]  # of a cell of the map
    orientation: str
    tile_count: int
    terrains: list[str]
    tiles: dict[Corners, list[tuple[int, float]]]  # with the probability of each
    files: dict[str, bytes]

    @classmethod
    def read(cls, file: InputFile, table: Table) -> "ForeignTileset":
        """Of several terrain sets, it takes the first that has the most of the table's names."""
        root = fromstring(file.data)
        try:
            sets = [(names, tiles) for names, tiles in _corner_sets(root) if tiles]
            grid = root.find("grid")
            is_isometric = grid is not None and grid.get("orientation") == "isometric"
            source, keys = (
                (grid, ("width", "height"))
                if grid is not None and is_isometric
                else (root, ("tilewidth", "tileheight"))
            )
            width, height = (int(source.attrib[key]) for key in keys)
            count = _tile_count(root, file)
        except (KeyError, ValueError, ZeroDivisionError) as error:
            raise TerrainError(
                f"{file.name} is damaged: a number is missing or wrong ({error})."
            ) from None
        if not sets:
            raise TerrainError(
                f"{file.name} has no corner set with tiles in it, and ground needs one."
            )
        if not 1 <= min(width, height) <= max(width, height) <= LARGEST_TILE:
            raise TerrainError(
                f"{file.name} has tiles of {width}x{height}; "
                f"a side may be 1 to {LARGEST_TILE} pixels."
            )
        wanted = {_plain(theirs) for _, theirs in table or ()} or set(map(_plain, STAND_INS))
        names, tiles = max(sets, key=lambda each: len(wanted & set(map(_plain, each[0]))))
        for corners, found in tiles.items():
            if max(corners) >= len(names) or not all(0 <= number < count for number, _ in found):
                raise TerrainError(
                    f"{file.name} is damaged: its set names a tile or terrain that it lacks."
                )
        for image in root.iter("image"):
            image.set("source", f"art-{image.attrib['source']}")
        files = {"tileset.tsx": as_xml(root)} | {
            f"art-{each.name}": each.data for each in file.companions
        }
        orientation = "isometric" if is_isometric else "orthogonal"
        return cls(file.name, (width, height), orientation, count, names, tiles, files)

    def matched(self, ours: list[str], table: Table) -> list[int]:
        """Their terrain for each of ours: by the table, by its name, or by a stand-in's."""
        number = {_plain(name): at for at, name in reversed(list(enumerate(self.terrains)))}
        known = {name: number[_plain(name)] for name in STAND_INS if _plain(name) in number}
        for name, theirs in table or ():
            if _plain(theirs) not in number:
                raise TerrainError(
                    f"{self.name} has no terrain named {quoted(theirs)}. "
                    f"{suggest(theirs, self.terrains)}"
                )
            known[name] = (
                self.terrains.index(theirs) if theirs in self.terrains else number[_plain(theirs)]
            )
        if not known:
            raise TerrainError(
                f"no terrain of {self.name} has a name of ours; say which is which, as in "
                f"--tileset-terrains {quoted(f'grass={self.terrains[0]}')}. "
                f"It has {', '.join(self.terrains)}."
            )
        matches = []
        for name in ours:
            near = [name]
            for each in near:
                near += [other for other in STAND_INS[each].split() if other not in near]
            land = [each for each in known if each not in WATERS]
            matches.append(known[next(each for each in (*near, *land, *known) if each in known)])
        for at in matches:
            if (at,) * 4 not in self.tiles:
                raise TerrainError(
                    f"{self.name} has no tile that is all {quoted(self.terrains[at])}."
                )
        return matches

    def fitted(
        self, points: NDArray[np.uint8], ours: list[str], table: Table
    ) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        """Their terrain at each corner, and an account of what had to change."""
        matches = self.matched(ours, table)
        wanted = np.array(matches, np.uint8)[points]
        laid = mended(wanted, list(self.tiles))
        corners, tiles = (
            int((laid != wanted).sum()),
            int(tile_corners(laid != wanted).any(axis=-1).sum()),
        )
        used = {ours[at]: self.terrains[matches[at]] for at in np.unique(points).tolist()}
        guessed = [
            f"{a}={b}"
            for a, b in used.items()
            if a not in dict(table or ()) and _plain(a) != _plain(b)
        ]
        notes = [
            f"--tileset-terrains left some terrains out, so the map has {', '.join(guessed)}."
        ] * bool(guessed)
        notes.append(
            f"changed {corners:,} of {points.size:,} corners, in {tiles:,} tiles, "
            f"so that {self.name} has every tile."
            if corners
            else f"changed 0 corners: {self.name} has every tile that the map needs."
        )
        return laid, {
            "table": used,
            "changed_corners": corners,
            "changed_tiles": tiles,
            "notes": notes,
        }

    def tiles_for(self, corners: NDArray[np.uint8], luck: NDArray[np.float64]) -> NDArray[np.intp]:
        """Where several tiles would do, `luck` picks one by their probabilities."""
        keys, tiles = (
            np.ascontiguousarray(corners).view(np.uint32)[..., 0],
            np.zeros(luck.shape, np.intp),
        )
        for key in np.unique(keys):
            numbers, chances = np.array(self.tiles[tuple(key.tobytes())]).T
            sums = (chances if chances.any() else chances + 1).cumsum()
            tiles[keys == key] = numbers[
                np.searchsorted(sums, luck[keys == key] * sums[-1], "right")
            ]
        return tiles


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


def _corner_sets(
    root: Element,
) -> Iterator[tuple[list[str], dict[Corners, list[tuple[int, float]]]]]:
    chances = {
        int(tile.attrib["id"]): max(0, float(tile.get("probability", 1)))
        for tile in root.findall("tile")
    }

    def indexed(tiles: list[tuple[int, Corners]]) -> dict[Corners, list[tuple[int, float]]]:
        found: dict[Corners, list[tuple[int, float]]] = {}
        for number, corners in tiles:
            if len(corners) == 4 and min(corners) >= 0:  # else part of the tile is clear
                found.setdefault(corners, []).append((number, chances.get(number, 1)))
        return found

    for each in root.iter("wangset"):
        names = [
            colour.get("name", "")
            for colour in (*each.findall("wangcolor"), *each.findall("wangcornercolor"))
        ]
        tiles = (
            tile for tile in each.findall("wangtile") if tile.attrib.keys() <= {"tileid", "wangid"}
        )
        yield (
            names,
            indexed(
                [(int(tile.attrib["tileid"]), _corners(tile.attrib["wangid"])) for tile in tiles]
            ),
        )
    # Before version 1.5, Tiled wrote one set, and each tile's corners on the tile.
    old = [
        (int(tile.attrib["id"]), tile.attrib["terrain"].split(","))
        for tile in root.findall("tile[@terrain]")
    ]
    names = [terrain.get("name", "") for terrain in root.findall("terraintypes/terrain")]
    yield (
        names,
        indexed([(number, tuple(int(each or -1) for each in corners)) for number, corners in old]),
    )


def _corners(wang_id: str) -> Corners:
    """A mixed set's tile counts only if each side between like corners is like them too."""
    if wang_id.startswith("0x"):
        colours = [int(wang_id, 16) >> 4 * place & 15 for place in range(8)]
    else:
        colours = list(map(int, wang_id.split(",")))
    _, ne, _, se, _, sw, _, nw = colours
    for side in range(0, 8, 2):
        if colours[side - 1] == colours[side + 1] and colours[side] not in (0, colours[side - 1]):
            return ()
    return nw - 1, ne - 1, sw - 1, se - 1


def _tile_count(root: Element, file: InputFile) -> int:
    """As Tiled counts them: from the picture itself, less margins and spacing."""
    if root.find("image") is None:  # each tile has a picture of its own
        return 1 + max(int(tile.attrib["id"]) for tile in root.findall("tile"))
    try:
        sides = Image.open(io.BytesIO(file.companions[0].data)).size
    except (OSError, Image.DecompressionBombError):
        raise TerrainError(f"cannot read {file.companions[0].path} as a picture.") from None
    margin, spacing = (int(root.get(key, 0)) for key in ("margin", "spacing"))
    tile = (int(root.attrib[key]) for key in ("tilewidth", "tileheight"))
    columns, rows = (
        (side - margin + spacing) // (each + spacing)
        for side, each in zip(sides, tile, strict=True)
    )
    return columns * rows
