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
from terrain.land.water.reaches import Nodes

USUAL_STEPS, LAKE_STEPS = 9, 18  # links; no lake is longer, in a river's valley and in a trough
CLEARANCE = 6  # cells within which other streams are heeded
BERTH = F(0.3)  # cells more, since streams stray from their points
ROUNDING_STEPS = 3  # links from each end, over which a lake widens; fewer than the clearance
LAKE_REACH = LAKE_STEPS + CLEARANCE
END_WIDTH, WIDENING = F(0.3), F(0.85)  # cells; with more, its ends would be cut off square
RIM = F(1.4)  # cells from any ground that lies lower, since finer levels wear the slope between
THREAD = F(0.02)  # the least share of its width and depth that a lake keeps
NARROWEST = F(2.5)  # half widths of its river, whose banks it must reach
CHANCE = F(0.13)  # of a dam at each node, in a country of lakes
HEAD = F(0.033)  # of the relief: about how far a lake floods up its valley
WIDEST = F(1.8)  # cells beyond the valley's floor
LEAST_RIVER, HALF_WIDE = 30, 150  # cells drained, for any lake and for one of half that width
STEEPEST_RIVER, LOWEST = F(0.07), F(0.006)  # its slope, and its height as a share of the relief
DEEPEST = F(0.7)  # of its height above the sea
Mask = NDArray[np.bool_]


class Streams(NamedTuple):
    """For each node. Widths are halves, in cells."""

    level: Floats  # metres
    size: Floats  # cells drained
    fall: Floats  # its slope
    floor: Floats
    half_width: Floats
    bank_height: Floats  # metres


class Lakes(NamedTuple):
    """For each node."""

    level: Floats  # metres, of the lake or else of the stream
    depth: Floats  # metres
    spread: Floats  # cells beyond the valley's floor; negative if it fills only part of that


def longest_lakes(trough: Floats) -> Floats:
    """In links."""
    return np.floor(USUAL_STEPS + (LAKE_STEPS - USUAL_STEPS) * trough)


def flooded(
    tree: Tree, country: Traits, luck: Callable[[str], Floats], is_sink: Mask,
    streams: Streams, ground: Floats,
) -> Lakes:  # fmt: skip
    level, size, fall, floor, half_width, _ = streams
    relief, below = tree.pick(country.relief), tree.receiver
    may_dam = luck("lakes") < tree.pick(country.lakes) * CHANCE
    is_dam = may_dam & (size > LEAST_RIVER) & (fall < STEEPEST_RIVER) & (level > relief * LOWEST)
    head = relief * HEAD * (F(0.4) + luck("lake depths"))
    fullness, surface, is_terminal = np.zeros_like(level), level.copy(), np.zeros_like(is_sink)
    longest = longest_lakes(tree.pick(country.trough))
    _flood(below, is_dam, may_dam, is_sink, level, head, longest, fullness, surface, is_terminal)
    girth = size / (size + HALF_WIDE)
    is_end = is_dam | ((fullness[tree.source] == 0) & ~is_sink)
    shore = _rounded(tree, floor + girth * WIDEST * fullness, is_end)
    room = _room(tree, fullness > 0, surface, streams, ground)
    share = np.maximum((room / shore).clip(THREAD, 1), is_terminal)
    deepest = np.minimum(head * girth + 1, surface * DEEPEST) + F(1e-3)
    shore = np.maximum(shore * share, half_width * np.where(is_dam, F(1), NARROWEST))
    return Lakes(surface, fullness * share * deepest, (shore - floor) * (fullness > 0))


def _rounded(tree: Tree, shore: Floats, is_end: Mask) -> Floats:
    """Half widths that grow from a lake's head and from its outlet."""
    widest = np.where(is_end, END_WIDTH, F(np.inf))
    for _ in range(ROUNDING_STEPS):
        beside = np.minimum(widest[tree.source], widest[tree.receiver])
        widest = np.minimum(widest, beside + WIDENING)
    return np.minimum(shore, widest)


@kernel
def _flood(
    below: Nodes, is_dam: Mask, may_dam: Mask, is_sink: Mask, level: Floats, head: Floats,
    longest: Floats, fullness: Floats, surface: Floats, is_terminal: Mask,
) -> None:  # fmt: skip
    """Fill the last three, for each node that a dam or a sink downstream floods."""
    for node in range(len(below)):
        ahead = node
        for step in range(LAKE_STEPS * is_dam[node]):  # two lakes that touched would meet in a step
            ahead = below[ahead]
            is_dam[node] &= not ((may_dam[ahead] or is_sink[ahead]) and step < longest[ahead])
    for node in range(len(below)):
        ahead = node
        for step in range(LAKE_STEPS + 1):
            if is_dam[ahead] or is_sink[ahead]:
                tapering = F(2 - 2 * step / (longest[ahead] + 1))
                room = min(ONE - (level[node] - level[ahead]) / head[ahead], tapering)
                if room > 0:
                    narrowing = ONE if is_sink[ahead] else min(ONE, F(step / 2))  # to the outlet
                    fullness[node] = np.sqrt(room) * narrowing + F(1e-3)
                    surface[node], is_terminal[node] = level[ahead], is_sink[ahead]
                    break
            ahead = below[ahead]


def _room(tree: Tree, is_lake: Mask, level: Floats, streams: Streams, ground: Floats) -> Floats:
    """The cells that a lake may reach from each node, without ending in a wall of water."""
    nodes, wet = np.full(ground.size, -1), np.flatnonzero(is_lake)
    nodes[tree.points] = np.arange(len(level))
    down, east = np.mgrid[-CLEARANCE : CLEARANCE + 1, -CLEARANCE : CLEARANCE + 1].reshape(2, -1)
    points = tree.points[wet, None] + down * ground.shape[1] + east
    around, own = nodes.take(points, mode="clip"), level[wet, None]
    apart, plain = np.sqrt((down * down + east * east).astype(F)), level + streams.bank_height
    limits = (
        (plain[around] < own, apart - streams.floor[around] - BERTH),  # a lower valley's floor
        (plain[tree.receiver][around] < own, apart - BERTH),  # a link that falls to one
        (is_lake[around] & (level[around] != own), apart / 2 - BERTH),  # another lake
    )
    nearest = np.where(ground.take(points, mode="clip") < own, apart - RIM, np.inf)
    for applies, limit in limits:
        nearest = np.where(applies & (around >= 0), np.minimum(nearest, limit), nearest)
    room = np.full_like(level, np.inf)
    room[wet] = nearest.min(axis=1)
    return room
