"""Cuts branching valleys into a form, so that it has spurs and drains before any other erosion."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.edits.site import F, Site, softened
from terrain.land.erosion.lattice.sculpt import incise
from terrain.land.quadtree.offsets import Offsets
from terrain.land.water.flow import route_flow

ROUNDS, PACE = 5, F(0.6)
HILLSIDE = 0.008  # of the edit's size squared; less drains to a hillside, and more to a gully
HILLSIDE_CELLS = 1.5
STEEPEST = 3.2  # in the form's heights for each of its sizes
LEAST_FALL = 0.01  # the same
BUMPS = F(0.07)  # of the form's height there; gullies grow from these


def gullied(site: Site, relief: Floats, hardness: float) -> Floats:
    """`relief` is 0 at the form's foot and about 1 at its top. Harder rock keeps more of it."""
    cells, shape = site.size / site.cell, relief.shape
    rock = np.maximum(relief * (1 + site.noise("bumps", site.size / 3) * BUMPS), 0)
    exits = np.ones(shape, bool)
    exits[1:-1, 1:-1] = False
    steepest, least = (np.full(rock.size, each / cells, F) for each in (STEEPEST, LEAST_FALL))
    hillside = F(HILLSIDE * cells * cells + HILLSIDE_CELLS)
    grain = 1 + site.noise("grain", site.size / 4).ravel().clip(-1, 1) * F(0.35)
    chance = Offsets(0, "edits' gullies").uniform(site.window._replace(level=0, top=0, left=0))
    heights = rock
    for _ in range(ROUNDS):
        order, receiver, beside, is_diagonal, area = route_flow(heights, exits, chance, wrap=False)
        resistance = grain * F(hardness / cells) * np.sqrt(hillside / (area + hillside))
        limits = steepest, 0 * least, least * np.minimum(rock.ravel() * 20, 1), 0.0
        steady = incise(order, receiver, beside, is_diagonal, rock.ravel(), resistance, *limits)
        heights = heights + (steady.reshape(shape) - heights) * PACE
    worn: Floats = (heights + softened(heights, 1)) * F(0.5)
    return worn
