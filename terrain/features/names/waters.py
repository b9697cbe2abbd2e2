"""The names of main rivers and of lakes."""

from typing import NamedTuple

import numpy as np

from terrain.features.feature import Tracing
from terrain.features.names.namer import Namer
from terrain.features.squares import HOME, Square, bounds_of, once_for, original
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.water.reaches import FLOWING, Places, Reaches, main_sources
from terrain.layers.survey import survey
from terrain.recipe.edits.edit import Line
from terrain.region import Region

MAIN_RIVER = 0.006  # of a square drains through the least river that is named
FEWEST_RIVERS = 3  # are named in a square, however small
LAKE_CELLS = 256  # across the grid on which the home square's lakes are ranked
PROBE_STEPS = 2**20  # across a square; an edit's place is rounded to these
Node = tuple[float, ...]  # a row and column of the reaches' level, which are exact


class Stems(NamedTuple):
    """The rivers of one square, each followed upstream along its largest inflow."""

    head_of: dict[Node, Node]  # for each node in or near the square, the highest that is
    shares: dict[Node, float]  # for each head, the most that its river drains within the square
    cells: tuple[int, int]  # rows and columns in a square
    cell: float  # metres


def river_name(region: Region, reaches: Reaches, node: int) -> str | None:
    """Of the river at a node, whose reaches are those of a `Tracing`."""
    cells = _cells(region, reaches)
    place = tuple(_absolute(region, reaches, cells)[node].tolist())
    square = _square_of(place, cells)
    head = once_for(_stems, region, square).head_of.get(place)
    return once_for(_river_names, region, square).get(head) if head else None


def lake_name(region: Region, height: float) -> str:
    """A lake is known by its height, which is the same wherever a tile cuts it."""
    key = round(height, 2)
    return once_for(_lake_names, region, HOME).get(key) or Namer(region.recipe).name("lake", key)


def _cells(region: Region, reaches: Reaches) -> tuple[int, int]:
    _, rows, columns = region.world.surface.home.at(reaches.level)
    return rows, columns


def _absolute(region: Region, reaches: Reaches, cells: tuple[int, int]) -> Places:
    origin = np.array(reaches.origin) % cells if region.recipe.wrap else reaches.origin
    places: Places = reaches.place + origin
    return places % cells if region.recipe.wrap else places


def _square_of(place: Node, cells: tuple[int, int]) -> Square:
    return int(place[1] // cells[1]), int(place[0] // cells[0])


def _stems(region: Region, square: Square) -> Stems:
    reaches = region.world.waters.reaches(Tracing.of(region, bounds_of(region, square)).region.grid)
    cells, head = _cells(region, reaches), main_sources(reaches.receiver, reaches.share)
    while (head != head[head]).any():
        head = head[head]
    places = _absolute(region, reaches, cells)
    is_own = (places // cells == square[::-1]).all(axis=1) & (reaches.mouth == FLOWING)
    greatest = np.zeros(len(head))
    np.maximum.at(greatest, head[is_own], reaches.share[is_own])
    nodes = list(map(tuple, places.tolist()))
    head_of = {nodes[each]: nodes[head[each]] for each in np.flatnonzero(is_own).tolist()}
    shares = {nodes[each]: float(greatest[each]) for each in np.flatnonzero(greatest).tolist()}
    return Stems(head_of, shares, cells, reaches.cell)


def _river_names(region: Region, square: Square) -> dict[Node, str]:
    stems, namer, names = once_for(_stems, region, square), Namer(region.recipe), {}
    ranked = sorted(stems.shares, key=lambda head: (-stems.shares[head], head))
    main = [
        head
        for at, head in enumerate(ranked)
        if at < FEWEST_RIVERS or stems.shares[head] > MAIN_RIVER
    ]
    sources = {head: _source(region, stems, head) for head in main}
    given = once_for(_drawn_rivers, region, HOME)
    listed = once_for(_listed_rivers, region, HOME) if namer.has_list else {}
    for head in ranked:
        source = sources.get(head, head)
        if name := given.get(source) or listed.get(source):
            names[head] = name
        elif head in sources:
            names[head] = namer.name("river", source)
    return names


def _source(region: Region, stems: Stems, head: Node) -> Node:
    """Where a river rises, however many squares upstream."""
    seen = set()
    while head not in seen:
        seen.add(head)
        square = original(region, _square_of(head, stems.cells))
        head = once_for(_stems, region, square).head_of.get(head, head)
    return head


def _listed_rivers(region: Region, square: Square) -> dict[Node, str]:
    """The home square's main rivers take the user's names, and keep them beyond it."""
    stems, namer = once_for(_stems, region, square), Namer(region.recipe)
    ranked = sorted(stems.shares, key=lambda head: (-stems.shares[head], head))
    main = [
        head
        for at, head in enumerate(ranked)
        if at < FEWEST_RIVERS or stems.shares[head] > MAIN_RIVER
    ]
    sources = dict.fromkeys(_source(region, stems, head) for head in main)
    return {each: namer.name("river", each, rank=rank) for rank, each in enumerate(sources)}


def _drawn_rivers(region: Region, square: Square) -> dict[Node, str]:
    """A named river edit gives its name to the river that runs along most of its path."""
    names, home = {}, once_for(_stems, region, square)
    for edit in region.recipe.edit or ():
        if isinstance(edit, Line) and edit.kind == "river" and edit.name:
            path = np.array(edit.path)[:, ::-1] / home.cell
            path = np.vstack((path, (path[1:] + path[:-1]) / 2))[:: len(path) // 16 + 1]
            votes = [each for place in path if (each := _river_near(region, home, place))]
            if votes:
                names[max(votes, key=votes.count)] = edit.name
    return names


def _river_near(region: Region, home: Stems, place: Places) -> Node | None:
    """The source of the greatest of the rivers that pass nearest."""
    stems = once_for(_stems, region, original(region, _square_of(tuple(place), home.cells)))
    if not stems.head_of:
        return None
    away = np.abs(np.array(list(stems.head_of)) - place).sum(axis=1)
    heads = list(stems.head_of.values())
    near = [heads[each] for each in np.flatnonzero(away < away.min() + max(home.cells) / 128)]
    return _source(region, stems, max(near, key=stems.shares.__getitem__))


def _lake_names(region: Region, square: Square) -> dict[float, str]:
    """For the lakes that the user named, or that take a name from the user's list."""
    names, namer, waters = {}, Namer(region.recipe), region.world.waters
    if namer.has_list:
        surfaces = waters.lake_surface(survey(region, LAKE_CELLS, 0).grid).astype(float)
        heights, sizes = np.unique(surfaces[surfaces > 0].round(2), return_counts=True)
        for rank, height in enumerate(heights[np.argsort(-sizes, kind="stable")].tolist()):
            names[height] = namer.name("lake", height, rank=rank)
    side = region.recipe.extent / region.world.surface.home.cells_across(0)
    for edit in region.recipe.edit or ():
        if edit.kind == "lake" and edit.name:
            west, north, east, south = (round(each / side * PROBE_STEPS) for each in edit.box)
            step = max(1, min(east - west, south - north) // 16)
            axes = (
                Axis(first // step, (last - first) // step + 1, step, PROBE_STEPS)
                for first, last in ((north, south), (west, east))
            )
            surfaces = waters.lake_surface(Grid(*axes)).astype(float)
            heights, sizes = np.unique(surfaces[surfaces > 0].round(2), return_counts=True)
            if len(heights):
                names[float(heights[sizes.argmax()])] = edit.name
    return names
