"""Lakes: behind chance dams of rock or moraine, and where a river ends inland."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.erosion.local.drainage import Tree
from terrain.land.erosion.local.geology import Traits
from terrain.land.erosion.local.stencils import F
from terrain.land.quadtree.window import Window

LAKE_STEPS = 9  # links; no lake is longer
CLEARANCE, TOUCHING = 6, F(2)  # cells from another lake, between which one narrows to a thread
THREAD = F(0.02)  # of its width and depth
CHANCE = F(0.09)  # of a dam at each node, in a country of lakes
HEAD = F(0.012)  # of the relief: about how far a lake floods up its valley
WIDEST = F(2.8)  # cells beyond the valley's floor
LEAST_RIVER, HALF_WIDE = 30, 150  # cells drained, for any lake and for one of half that width
STEEPEST_RIVER, LOWEST = F(0.05), F(0.006)  # its slope, and its height as a share of the relief
DEEPEST = F(0.7)  # of its height above the sea


class Lakes(NamedTuple):
    """For each node."""

    level: Floats  # metres, of the lake or else of the stream
    depth: Floats  # metres
    spread: Floats  # cells beyond the valley's floor, for each metre of depth


def flooded(
    tree: Tree, country: Traits, luck: Callable[[str], Floats], is_sink: NDArray[np.bool_],
    level: Floats, size: Floats, fall: Floats, window: Window,
) -> Lakes:  # fmt: skip
    relief, below = tree.pick(country.relief), tree.receiver
    may_dam = luck("lakes") < tree.pick(country.lakes) * CHANCE
    is_dam = may_dam & (size > LEAST_RIVER) & (fall < STEEPEST_RIVER) & (level > relief * LOWEST)
    ahead = below
    for _ in range(LAKE_STEPS):  # two lakes that touched would meet in a step
        is_dam &= ~(may_dam | is_sink)[ahead]
        ahead = below[ahead]

    head = relief * HEAD * (F(0.4) + luck("lake depths"))
    ahead, fullness, surface = np.arange(level.size), np.zeros(level.size, F), level
    is_terminal = np.zeros_like(is_sink)
    for step in range(LAKE_STEPS + 1):
        tapering = F(2 - 2 * step / (LAKE_STEPS + 1))
        room = np.minimum(1 - (level - level[ahead]) / head[ahead], tapering)
        is_new = (is_dam | is_sink)[ahead] & (room > 0) & (fullness == 0)
        narrowing = np.where(is_sink[ahead], F(1), F(min(1, step / 2)))  # towards the outlet
        fullness = np.where(is_new, np.sqrt(np.maximum(room, 0)) * narrowing + F(1e-3), fullness)
        surface = np.where(is_new, level[ahead], surface)
        is_terminal |= is_new & is_sink[ahead]
        ahead = below[ahead]
    fullness *= np.maximum(_room(tree, surface * (fullness > 0), window), is_terminal)
    girth = size / (size + HALF_WIDE)
    deepest = np.minimum(head * girth + 1, surface * DEEPEST) + F(1e-3)
    depth = fullness * deepest
    return Lakes(surface, depth, girth * WIDEST / np.maximum(deepest, depth[below]))


def _room(tree: Tree, surface: Floats, window: Window) -> Floats:
    """The share of its width that a lake keeps at each node, so as not to meet another."""
    surfaces, wet = np.zeros(window.rows * window.columns, F), np.flatnonzero(surface)
    surfaces[tree.points] = surface
    down, east = np.mgrid[-CLEARANCE : CLEARANCE + 1, -CLEARANCE : CLEARANCE + 1].reshape(2, -1)
    around = surfaces.take(tree.points[wet, None] + down * window.columns + east, mode="clip")
    is_other = (around > 0) & (around != surface[wet, None])
    apart = np.sqrt((down * down + east * east).astype(F))
    shares = ((apart - TOUCHING) / (CLEARANCE + 1 - TOUCHING)).clip(THREAD, 1)
    room = np.ones_like(surface)
    room[wet] = np.where(is_other, shares, 1).min(axis=1)
    return room
