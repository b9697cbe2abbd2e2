"""Cuts branching valleys into a form, so that it has spurs and drains before any other erosion."""

from collections.abc import Callable
from functools import cache

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.edits.site import F, Site, softened
from terrain.land.erosion.lattice.sculpt import incise, warped
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Window
from terrain.land.water.flow import route_flow

COARSEST_CELLS = 5  # in the edit's size, on the lattice where the main valleys are settled
FEWEST_CELLS = 3.4  # the same; a coarser lattice has no room for a gully
ROUNDS, PACE = (4, 3, 2), F(0.6)  # by lattice from the coarsest; any finer takes the last
HILLSIDE = 0.004  # of the edit's size squared; less drains to a hillside, and more to a gully
HILLSIDE_CELLS = 1.0
STEEPEST = 2.6  # in the form's heights for each of its sizes
LEAST_FALL = 0.01  # the same
BUMPS = F(0.16)  # of the form's height there; valleys grow from these
WARP, LAST_WARP = F(6), F(4)  # six gives about one cell
CREEP = F(0.2)  # the share of a blur that rounds the crests
CRAGS = F(0.4)  # of the fall across a cell
GRAIN = F(0.35)  # how much the rock's hardness varies
TABLE_SIDE = 128  # points
Draw = Callable[[Offsets, Window], Floats]


def gullied(site: Site, relief: Floats, hardness: float, bumps: F = BUMPS) -> Floats:
    """`relief` is 0 at the form's foot and about 1 at its top. Harder rock keeps more of it."""
    if site.size < FEWEST_CELLS * site.cell:
        return relief
    noise = site.noise("bumps", site.size / 2, octaves=3)
    rock = np.maximum(relief * (1 + noise * bumps * (1 - relief * relief).clip(0, 1)), 0)
    grain = (
        1 + site.noise("grain", min(site.size / 4, 12 * site.cell), octaves=2).clip(-1, 1) * GRAIN
    )
    halvings = max(int(site.size / site.cell / COARSEST_CELLS).bit_length() - 1, 0)
    heights = rock[:: 2**halvings, :: 2**halvings]
    for number in range(halvings + 1):
        step = 2 ** (halvings - number)
        own = np.ascontiguousarray(rock[::step, ::step])
        if number:
            heights = np.minimum(_bent(_doubled(heights, own.shape)), own) + own * F(0.02)
        cells, rounds = site.size / site.cell / step, ROUNDS[min(number, len(ROUNDS) - 1)]
        heights = _eroded(heights, own, grain[::step, ::step] * F(hardness), cells, rounds)
    heights = _bent(heights, LAST_WARP) if halvings else heights
    worn: Floats = heights + (softened(heights, 1) - heights) * CREEP
    # Bare slopes are rough.
    worn += site.noise("crags", 5 * site.cell) * softened(_falls(worn), 1) * CRAGS * (rock > 0)
    return np.maximum(worn, 0)


@kernel
def _falls(heights: Floats) -> Floats:
    """From the points to the north and west; the first row and column take the last."""
    falls = np.empty_like(heights)
    for i in range(len(heights)):
        row, north = heights[i], heights[i - 1]
        for j in range(len(row)):
            falls[i, j] = abs(row[j] - north[j]) + abs(row[j] - row[j - 1])
    return falls


def _bent(values: Floats, amount: F = WARP) -> Floats:
    """Without this, gullies run dead straight and along the grid."""
    rows, columns = np.arange(len(values), dtype=F)[:, None], np.arange(values.shape[1], dtype=F)
    down, east = (
        softened(_chance(Offsets.normal, way, values.shape), 2) * amount for way in ("down", "east")
    )
    return warped(values, rows + down, columns + east, False)


def _eroded(heights: Floats, rock: Floats, hardness: Floats, cells: float, rounds: int) -> Floats:
    """Each round moves towards what today's streams would leave of the rock, given time."""
    exits = np.ones(rock.shape, bool)
    exits[1:-1, 1:-1] = False
    chance = _chance(Offsets.uniform, "edits' gullies", rock.shape)
    hillside, flat = F(HILLSIDE * cells * cells + HILLSIDE_CELLS), rock.ravel()
    least = np.minimum(flat * 20, 1) * F(LEAST_FALL / cells)
    limits = np.full(flat.size, STEEPEST / cells, F), 0 * flat, least, 0.0
    hardness = hardness.ravel() / F(cells)
    for _ in range(rounds):
        flow = route_flow(heights, exits, chance, wrap=False, is_small=True)
        resistance = hardness * np.sqrt(hillside / (flow.area + hillside))
        steady = incise(*flow[:4], flat, resistance, *limits)
        heights = heights + (steady.reshape(rock.shape) - heights) * PACE
    return heights


def _chance(draw: Draw, stream: str, shape: tuple[int, ...]) -> Floats:
    """Every site's numbers begin at its own corner, so most are cut from one table."""
    if max(shape) > TABLE_SIDE:
        return draw(Offsets(0, stream), Window(0, 0, 0, *shape))
    return _table(draw, stream)[: shape[0], : shape[1]].copy()


@cache
def _table(draw: Draw, stream: str) -> Floats:
    return draw(Offsets(0, stream), Window(0, 0, 0, TABLE_SIDE, TABLE_SIDE))


def _doubled(values: Floats, shape: tuple[int, ...]) -> Floats:
    for count in shape:
        steps = np.arange(count)
        values = (values[steps // 2] + values[np.minimum((steps + 1) // 2, len(values) - 1)]).T
    return np.ascontiguousarray(values * F(0.25))
