"""From one level of a landscape to the next: double, bend, fit to the water, and wear."""

from collections.abc import Callable

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.erosion.local import channels, doubling, hillslopes
from terrain.land.erosion.local.bedrock import Bedrock
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.coasts import cut_coast, surf_level
from terrain.land.erosion.local.doubling import CUBIC, FARTHEST_WARP, LINEAR, doubled, warped
from terrain.land.erosion.local.drainage import Curves
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.hillslopes import Hillsides, Schedule, steepness, worn
from terrain.land.erosion.local.stamps import FLOOR
from terrain.land.erosion.local.stencils import UNREACHED, F, blur, drained
from terrain.land.erosion.local.valleys import cut_first_valleys
from terrain.land.quadtree.window import Window

FIRST_SCHEDULE = Schedule(2, 17, 0.035)
COARSE_SCHEDULE = Schedule(1, 12, 0.04)
FINE_SCHEDULE = Schedule(1, 6, 0.05)  # a level much finer than a hillslope has little to cut
FINE_HILLSLOPES = 0.3  # for each cell
FIRST_MARGIN = hillslopes.SLOPE_REACH + FIRST_SCHEDULE.reach
BEDS_SHOW = F(3)  # how far hard and soft beds change the first level's hillsides
WARP = 1.1  # cells; without it, gullies run straight along the grid
LEAST_WARP, HALF_WARP = 0.12, 0.15  # the share at the finest levels, and the hillslopes for half
PINNED_CELLS = 4  # round each of the user's corners, which is neither moved nor worn
FILL_SLOPE = 4e-4
Reader = Callable[[Window], Floats]


def first_level(bedrock: Bedrock, roots: Blocks, risen: F, inner: Window) -> Floats:
    """Heights, drained areas and sediment, as at every level, and then the trunks' own areas."""
    geology, window = bedrock.geology, inner.grown(FIRST_MARGIN)
    heights, area, sediment, hardness = cut_first_valleys(bedrock, roots, risen, window)
    patches = geology.noise("patches", window, 2) + (hardness - 1) * BEDS_SHOW
    sea, free = np.zeros_like(heights), np.ones_like(heights)
    free -= geology.near_corners(window, PINNED_CELLS)
    shore = sea + channels.SHORE_HEIGHT
    ground = Hillsides(
        heights, heights, area, sediment, steepness(heights), patches, sea, shore, free
    )
    planes = np.concatenate((worn(geology, window, ground, FIRST_SCHEDULE), area[None]))
    return window.cut(planes, inner)


def schedule_of(geology: Geology, level: int) -> Schedule:
    is_fine = geology.cell(level) < FINE_HILLSLOPES * geology.typical.hillslope
    return FINE_SCHEDULE if is_fine else COARSE_SCHEDULE


def parent_of(geology: Geology, inner: Window) -> Window:
    """The window one level up that a window is made from."""
    before_sweeps = doubling.REACH + hillslopes.SLOPE_REACH + doubling.DRAINING_STEPS
    return inner.grown(before_sweeps + schedule_of(geology, inner.level).reach).covering(
        inner.level - 1
    )


def next_level(geology: Geology, above: Reader, network: Blocks, inner: Window) -> Floats:
    parent = parent_of(geology, inner)
    window = Window(inner.level, *(2 * each for each in parent[1:]))
    cell = F(geology.cell(window.level))
    if parent.level == network.level:  # the streams read more of it, so ask for them first
        network.fetch(channels.network_window(window, network.level))
    heights, area, sediment = np.ascontiguousarray(above(parent)[:3])
    rivers = channels.rivers_in(network, window, cell)
    down, east = _warp(geology, parent, network, rivers.planes[FLOOR])
    unpinned = 1 - geology.near_corners(window, PINNED_CELLS)
    down *= unpinned
    east *= unpinned
    target = warped(doubled(heights, CUBIC), down, east)
    area, sediment = warped(doubled(area * 2, LINEAR), down, east), doubled(sediment, LINEAR)

    steep, patches = steepness(target), geology.noise("patches", window, 2)
    is_sea = target <= 0  # before the rivers cut their channels into it
    water, base, free = np.empty((3, *target.shape), F)
    below = window.level - network.level
    talus = Traits(geology, window).stacked("talus")
    channels.fit(
        rivers.planes, steep, patches, talus, cell, below, target, sediment, water, base, free
    )
    free *= unpinned
    if window.level == surf_level(geology):
        cut_coast(geology, window, is_sea, steep, patches, target, sediment, free)

    # The parent's links and the rivers are laid down as falling lines. All other points come down
    # to the target only as far as they can drain to such a line, or to the sea or a lake.
    levels = np.where(target > water, UNREACHED, target)
    doubling.lay_links(heights, down, east, levels)
    rivers.lay(levels, area)
    heights = drained(levels, target, cell * FILL_SLOPE, doubling.DRAINING_STEPS)
    ground = Hillsides(heights, target, area, sediment, steep, patches, water, base, free)
    return window.cut(worn(geology, window, ground, schedule_of(geology, window.level)), inner)


def _warp(geology: Geology, parent: Window, network: Blocks, floor: Floats) -> list[Floats]:
    """Cells south and east. It is calm beside the rivers, which stay where they are."""
    hillslopes = geology.cell(parent.level + 1) / float(geology.typical.hillslope)
    share = LEAST_WARP + (1 - LEAST_WARP) * hillslopes / (hillslopes + HALF_WARP)
    amount = smoothstep(floor * F(0.4)) * F(WARP * share)
    warp = [doubled(geology.noise(way, parent, 2), CUBIC) * amount for way in ("down", "east")]
    if parent.level == network.level:  # this once, valleys move to where their rivers are drawn
        planes = network.read(parent)
        nearness = blur((planes[0] > 0).astype(F), 1) + F(0.03)
        for way, offsets in zip(warp, Curves.of(planes).start, strict=True):
            way -= doubled(blur(offsets, 1) / nearness * 2, LINEAR)
    return [np.clip(way, -FARTHEST_WARP, FARTHEST_WARP, out=way) for way in warp]
