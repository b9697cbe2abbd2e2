"""Lakes: behind chance dams of rock or moraine, and where a river ends inland."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.drainage import Tree
from terrain.land.erosion.local.geology import Traits
from terrain.land.erosion.local.stencils import ONE, F
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import Nodes

LAKE_STEPS = 9  # links; no lake is longer
CLEARANCE, TOUCHING = 6, F(2)  # cells from another lake, between which one narrows to a thread
THREAD = F(0.02)  # of its width and depth
CHANCE = F(0.09)  # of a dam at each node, in a country of lakes
HEAD = F(0.012)  # of the relief: about how far a lake floods up its valley
WIDEST = F(2.8)  # cells beyond the valley's floor
LEAST_RIVER, HALF_WIDE = 30, 150  # cells drained, for any lake and for one of half that width
STEEPEST_RIVER, LOWEST = F(0.05), F(0.006)  # its slope, and its height as a share of the relief
DEEPEST = F(0.7)  # of its height above the sea
Mask = NDArray[np.bool_]


class Lakes(NamedTuple):
    """For each node."""

    level: Floats  # metres, of the lake or else of the stream
    depth: Floats  # metres
    spread: Floats  # cells beyond the valley's floor, for each metre of depth


def flooded(
    tree: Tree, country: Traits, luck: Callable[[str], Floats], is_sink: Mask,
    level: Floats, size: Floats, fall: Floats, window: Window,
) -> Lakes:  # fmt: skip
    relief, below = tree.pick(country.relief), tree.receiver
    may_dam = luck("lakes") < tree.pick(country.lakes) * CHANCE
    is_dam = may_dam & (size > LEAST_RIVER) & (fall < STEEPEST_RIVER) & (level > relief * LOWEST)
    head = relief * HEAD * (F(0.4) + luck("lake depths"))
    fullness, surface, is_terminal = np.zeros_like(level), level.copy(), np.zeros_like(is_sink)
    _flood(below, is_dam, may_dam, is_sink, level, head, fullness, surface, is_terminal)
    fullness *= np.maximum(_room(tree, surface * (fullness > 0), window), is_terminal)
    girth = size / (size + HALF_WIDE)
    deepest = np.minimum(head * girth + 1, surface * DEEPEST) + F(1e-3)
    depth = fullness * deepest
    return Lakes(surface, depth, girth * WIDEST / np.maximum(deepest, depth[below]))


@kernel
def _flood(
    below: Nodes, is_dam: Mask, may_dam: Mask, is_sink: Mask, level: Floats, head: Floats,
    fullness: Floats, surface: Floats, is_terminal: Mask,
) -> None:  # fmt: skip
    """Fill the last three, for each node that a dam or a sink downstream floods."""
    for node in range(len(below)):
        ahead = node
        for _ in range(LAKE_STEPS * is_dam[node]):  # two lakes that touched would meet in a step
            ahead = below[ahead]
            is_dam[node] &= not (may_dam[ahead] or is_sink[ahead])
    for node in range(len(below)):
        ahead = node
        for step in range(LAKE_STEPS + 1):
            if is_dam[ahead] or is_sink[ahead]:
                tapering = F(2 - 2 * step / (LAKE_STEPS + 1))
                room = min(ONE - (level[node] - level[ahead]) / head[ahead], tapering)
                if room > 0:
                    narrowing = ONE if is_sink[ahead] else min(ONE, F(step / 2))  # to the outlet
                    fullness[node] = np.sqrt(room) * narrowing + F(1e-3)
                    surface[node], is_terminal[node] = level[ahead], is_sink[ahead]
                    break
            ahead = below[ahead]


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
