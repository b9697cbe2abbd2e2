"""Which tiles a set holds: a block at the first zoom, and the same ground at each deeper one."""

from collections.abc import Iterator
from typing import NamedTuple

from terrain.applicability import home_only
from terrain.errors import TerrainError
from terrain.recipe import Recipe
from terrain.recipe.look import FARTHEST_TILE

Tile = tuple[int, int, int]
MOST_TILES = 1_000_000
MOST_BYTES = 10**12
BYTES_PER_SAMPLE = 2  # of one layer or export, roughly
SMALLEST_FILE = 4096  # a block of the disk


class Block(NamedTuple):
    """A rectangle of tiles at one zoom, by its first and last X and Y."""

    zoom: int
    west: int
    east: int
    north: int
    south: int

    @property
    def shape(self) -> tuple[int, int]:
        """Rows, then columns."""
        return self.south - self.north + 1, self.east - self.west + 1

    @property
    def tiles(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def is_at_home(self) -> bool:
        return min(self[1:]) >= 0 and max(self[1:]) < 2**self.zoom

    def at(self, zoom: int) -> "Block":
        """The same ground in smaller tiles."""
        times = 2 ** (zoom - self.zoom)
        west, east, north, south = (edge * times for edge in self[1:])
        return Block(zoom, west, east + times - 1, north, south + times - 1)

    def holds(self, other: "Block") -> bool:
        return (
            self.zoom == other.zoom
            and self.west <= other.west <= other.east <= self.east
            and self.north <= other.north <= other.south <= self.south
        )

    def without(self, other: "Block") -> list["Block"]:
        """What is left of this block outside another of its zoom."""
        west, east = max(self.west, other.west), min(self.east, other.east)
        north, south = max(self.north, other.north), min(self.south, other.south)
        if west > east or north > south:
            return [self]
        around = (
            self._replace(east=west - 1),
            self._replace(west=east + 1),
            Block(self.zoom, west, east, self.north, north - 1),
            Block(self.zoom, west, east, south + 1, self.south),
        )
        return [block for block in around if block.tiles]

    def runs(self, length: int) -> Iterator[tuple[str, list[Tile]]]:
        """Short runs down each column, with names that do not depend on the block."""
        for x in range(self.west, self.east + 1):
            for start in range(self.north // length * length, self.south + 1, length):
                ys = range(max(start, self.north), min(start + length, self.south + 1))
                yield f"{self.zoom}/{x}/{start}", [(self.zoom, x, y) for y in ys]


def pyramid(zooms: range, xs: range | None, ys: range | None) -> list[Block]:
    """X and Y count at the first zoom. Where one is not given, it spans the home square."""
    xs, ys = (span or range(2 ** zooms[0]) for span in (xs, ys))
    top = Block(zooms[0], xs[0], xs[-1], ys[0], ys[-1])
    return [top.at(zoom) for zoom in zooms]


def check_blocks(blocks: list[Block], recipe: Recipe, *, web: bool) -> None:
    tiles, files = sum(block.tiles for block in blocks), 2 + len({*recipe.layers, *recipe.export})
    size = tiles * files * max(SMALLEST_FILE, recipe.size[0] * recipe.size[1] * BYTES_PER_SAMPLE)
    if tiles > MOST_TILES or size > MOST_BYTES:
        raise TerrainError(
            f"that is {tiles:,} tiles, about {_in_units(size)}; the limit for one run is "
            f"{MOST_TILES:,} tiles or {_in_units(MOST_BYTES)}. Narrow --zoom, --x or --y."
        )
    top, bottom = blocks[0], blocks[-1]
    if not top.is_at_home and (flag := "--web" if web else home_only(recipe)):
        raise TerrainError(
            f"--x and --y reach outside the home square, and {flag} covers only that: "
            f"at zoom {top.zoom}, they run from 0 to {2**top.zoom - 1}."
        )
    if (farthest := max(map(abs, bottom[1:]))) > FARTHEST_TILE:
        raise TerrainError(
            f"at zoom {bottom.zoom}, --x and --y reach tile {farthest:,}; the limit is 10^9."
        )


def joined(*blocks: Block) -> list[Block]:
    """In order, without those that another holds."""
    distinct = sorted(set(blocks))
    return [a for a in distinct if not any(b.holds(a) for b in distinct if b != a)]


def _in_units(size: float) -> str:
    for unit in ("kB", "MB", "GB", "TB", "PB", "EB"):
        size /= 1000
        if size < 999.5 or unit == "EB":
            break
    return f"{size:.3g} {unit}"
