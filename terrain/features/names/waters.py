"""The names of main rivers and of lakes."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from terrain.features.feature import Tracing
from terrain.features.names.namer import Namer
from terrain.features.squares import HOME, Square, bounds_of, once_for
from terrain.land.fitting.lines import nearest, segments_of
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.water.reaches import FLOWING, Places, Reaches, main_sources
from terrain.layers.survey import survey
from terrain.recipe.edits.edit import Line
from terrain.region import Region

MAIN_RIVER = 0.006  # of a square drains through the least river that is named
FEWEST_RIVERS = 3  # are named in a square, however small
BESIDE_PATH = 0.015  # of a square's side; a river this near a drawn path runs along it
LAKE_CELLS = 256  # across the grid on which the home square's lakes are ranked
PROBE_STEPS = 2**20  # across a square; an edit's place is rounded to these
Node = tuple[float, ...]  # a row and column of the reaches' level, which are exact


class Stems(NamedTuple):
    """The rivers of one square, each followed upstream along its largest inflow to its head."""

    head_of: dict[Node, Node]  # for each node in the square
    shares: dict[Node, float]  # for each head, the most that its river drains within the square
    beyond: dict[Node, dict[Square, Node]]  # and one of its nodes in each other square nearby
    cell: float  # metres


def river_name(region: Region, reaches: Reaches, node: int) -> str | None:
    """Of the river at a node, whose reaches are those of a `Tracing`."""
    cells = _cells(region, reaches)
    place = tuple(_absolute(region, reaches._replace(place=reaches.place[node]), cells).tolist())
    square = _square_of(place, cells)
    head = once_for(_stems, region, square).head_of.get(place)
    return _name_from_home(region, square, head) if head else None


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
    nodes, beyond = list(map(tuple, places.tolist())), defaultdict[Node, dict[Square, Node]](dict)
    head_of = {nodes[each]: nodes[head[each]] for each in np.flatnonzero(is_own).tolist()}
    shares = {nodes[each]: float(greatest[each]) for each in np.flatnonzero(greatest).tolist()}
    for each in np.flatnonzero(~is_own & (greatest[head] > 0) & (reaches.mouth == FLOWING)):
        beyond[nodes[head[each]]][_square_of(nodes[each], cells)] = nodes[each]
    return Stems(head_of, shares, dict(beyond), reaches.cell)


def _name_from_home(region: Region, square: Square, head: Node) -> str | None:
    """A river keeps the name that it has in a square nearer home. Only this one river is
    followed there: the rivers of whole squares would lead on from one to the next without end."""
    stems, own = once_for(_stems, region, square), once_for(_river_names, region, square).get(head)
    if own is None or head in once_for(_drawn_rivers, region, square):
        return own
    for other, node in sorted(stems.beyond.get(head, {}).items()):
        if sum(map(abs, other)) < sum(map(abs, square)):
            theirs = once_for(_stems, region, other).head_of.get(node, ())
            if name := _name_from_home(region, other, theirs):
                return name
    return own


def _river_names(region: Region, square: Square) -> dict[Node, str]:
    """By head, for the main rivers, as if the square stood alone."""
    stems, namer = once_for(_stems, region, square), Namer(region.recipe)
    names, made = dict(once_for(_drawn_rivers, region, square)), 0
    for number, head in enumerate(sorted(stems.shares, key=lambda at: (-stems.shares[at], at))):
        if head not in names and (number < FEWEST_RIVERS or stems.shares[head] >= MAIN_RIVER):
            rank, made = made if square == HOME else None, made + 1
            names[head] = namer.name("river", head, rank=rank, taken=names.values())
    return names


def _drawn_rivers(region: Region, square: Square) -> dict[Node, str]:
    """A named river edit gives its name to the river that runs along most of its path."""
    stems = once_for(_stems, region, square)
    names, heads = dict[Node, str](), list(stems.head_of.values())
    nodes = np.array(list(stems.head_of)).reshape(-1, 2)[:, ::-1] * stems.cell
    for edit in region.recipe.edit or ():
        if isinstance(edit, Line) and edit.kind == "river" and edit.name:
            course = segments_of(np.pad(np.array(edit.path), ((0, 0), (0, 1))), edit.width / 2)
            near = nearest(nodes, course, region.recipe.extent * BESIDE_PATH).clearance < np.inf
            votes = Counter(heads[each] for each in np.flatnonzero(near).tolist())
            names |= {head: edit.name for head, _ in votes.most_common(1)}
    return names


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
