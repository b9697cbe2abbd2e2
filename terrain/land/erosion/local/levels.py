"""From one level of a landscape to the next: double, bend, fit to the water, and wear."""

from collections.abc import Callable

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local import (
    channels,
    creases,
    doubling,
    floodplains,
    hillslopes,
    volcanoes,
)
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.coasts import (
    STRAIT_LEVELS,
    cut_coast,
    round_shore,
    surf_level,
    with_straits,
)
from terrain.land.erosion.local.doubling import CUBIC, LINEAR, doubled, warped
from terrain.land.erosion.local.geology import VALLEY_LEVEL, Geology, Traits
from terrain.land.erosion.local.hillslopes import Hillsides, steepness, worn
from terrain.land.erosion.local.playas import frayed
from terrain.land.erosion.local.schedules import (
    FIRST_SCHEDULE,
    Schedule,
    first_schedule,
    schedule_of,
)
from terrain.land.erosion.local.slabs import slabs
from terrain.land.erosion.local.stamps import FLOOR
from terrain.land.erosion.local.stencils import (
    UNREACHED,
    F,
    blur,
    drained,
    enlarged,
    slope,
    smoothstep,
)
from terrain.land.erosion.local.strata import SPALLING_REACH, stepped, unstepped
from terrain.land.erosion.local.streams import channel_depth, terrace_height
from terrain.land.erosion.local.warp import warp_of
from terrain.land.quadtree.window import Window
from terrain.land.water.sediments import DEEP_GRAVEL, gravel_share, playa_share

FIRST_MARGIN = hillslopes.SLOPE_REACH + FIRST_SCHEDULE.reach
BEDS_SHOW = F(3)  # how far hard and soft beds change the first level's hillsides
CLIFF_CELLS = 100  # to the relief; a finer level's cells already resolve the cliffs
PINNED_CELLS = 4  # round each of the user's corners, which is neither moved nor worn
BAY_CELLS, BAY_DEPTH = (14, 3.5), 0.5  # metres; and of those
UNROUNDED = F(0.35)  # the share of a crest's rounding that a coarse level leaves to finer ones
GORGE_WALLS = F(1.7)  # level beds stand this much steeper than their talus beside a stream
HOGBACK_LEVELS, UNWARPED, UNGULLIED = 2, F(0.8), F(0.2)  # below the valleys'; and shares
FULL_BULGE, HIGHEST_CREST = F(0.04), F(0.35)  # of a cell, and of the relief
UNWORN_LAVA = F(0.7)  # the share of its wear that a volcano is spared, while it is redrawn
FILL_SLOPE = 4e-4
REPOSE, FAN_REPOSE = F(0.12), F(0.5)  # the slopes from which half of the silt, or gravel, has slid
Reader = Callable[[Window], Floats]


def first_level(geology: Geology, valleys: Reader, inner: Window) -> Floats:
    """Heights, drained areas and sediment, as at every level, and then the trunks' own areas."""
    window = inner.grown(FIRST_MARGIN)
    heights, area, sediment, hardness, unworn = valleys(window)
    patches = geology.noise("patches", window, 2) + (hardness - 1) * BEDS_SHOW
    sea = np.zeros_like(heights)
    free = (1 - unworn) * (1 - geology.near_corners(window, PINNED_CELLS))
    if geology.typical.faulting:
        free = free * (1 - smoothstep(sediment / DEEP_GRAVEL))
    smooth = slabs(geology, Traits(geology, window), heights, window.level)
    free = free * (1 - smooth * F(1 - FIRST_SCHEDULE.on_slabs))
    shore = sea + floodplains.SHORE_HEIGHT
    ground = Hillsides(
        heights.copy(),
        heights,
        area.copy(),
        sediment,
        steepness(heights),
        patches,
        sea,
        shore,
        free,
    )
    planes = _worn(geology, window, ground, first_schedule(geology))
    return window.cut(np.stack((*planes, area)), inner)


def parent_of(geology: Geology, inner: Window) -> Window:
    """The window one level up that a window is made from."""
    target = doubling.REACH + creases.REACH
    target += volcanoes.REACH * volcanoes.is_redrawn(geology, inner.level)
    before_sweeps = target + hillslopes.SLOPE_REACH + doubling.DRAINING_STEPS
    wear = schedule_of(geology, inner.level).reach
    wear += SPALLING_REACH * _is_stepped(geology, inner.level)
    return inner.grown(before_sweeps + wear).covering(inner.level - 1)


def doubled_window(parent: Window) -> Window:
    return Window(parent.level + 1, *(2 * each for each in parent[1:]))


def next_level(geology: Geology, above: Reader, network: Blocks, inner: Window) -> Floats:
    parent = parent_of(geology, inner)
    window, ground = doubled_window(parent), _unworn(geology, above, network, parent)
    planes = _worn(geology, window, ground, schedule_of(geology, window.level))
    return np.stack([window.cut(each, inner) for each in planes])


def _unworn(geology: Geology, above: Reader, network: Blocks, parent: Window) -> Hillsides:
    window = doubled_window(parent)
    cell = F(geology.cell(window.level))
    if parent.level == network.level:  # the streams read more of it, so ask for them first
        network.fetch(channels.network_window(window, network.level))
    heights, area, sediment = np.ascontiguousarray(above(parent)[:3])
    rivers = channels.rivers_in(network, window, cell, channel_depth(geology))
    smooth, spared = np.zeros((), F), F(1 - schedule_of(geology, window.level).on_slabs)
    if spared:
        smooth = slabs(geology, Traits(geology, parent), heights, parent.level)
    down, east = warp_of(geology, parent, heights, network, rivers.planes[FLOOR], smooth)
    pinned = geology.near_corners(window, PINNED_CELLS)
    if pinned.ndim:
        down, east = down * (1 - pinned), east * (1 - pinned)
    country = Traits(geology, window)
    crests, hard = _hogbacks(geology, window, country, heights, rivers.planes[FLOOR])
    if hard.ndim:
        down, east = down * (1 - hard * UNWARPED), east * (1 - hard * UNWARPED)
    cover = np.zeros((), F)
    if volcanoes.is_redrawn(geology, window.level):
        rise, cover = volcanoes.standing(geology, parent, window, heights)
        cover *= smoothstep(rivers.planes[FLOOR] * F(0.5))
        down, east = down * (1 - cover), east * (1 - cover)
    target = _refined(geology, parent, country, heights, down, east, rivers.planes[FLOOR])
    if hard.ndim:
        target += crests
    if cover.ndim:
        target = volcanoes.redrawn(target, rise, cover)
    area, sediment = warped(doubled(area * 2, LINEAR), down, east), doubled(sediment, LINEAR)

    steep, patches = steepness(target), geology.noise("patches", window, 2)
    repose = _repose(sediment) if geology.has_basins else REPOSE
    sediment *= smoothstep(F(1.5) - slope(target) / (cell * repose))
    is_sea = target <= 0  # before the rivers cut their channels into it
    water, base, free = np.empty((3, *target.shape), F)
    unfitted = target * pinned if pinned.ndim else pinned
    coarse = window.covering(network.level + 1)
    ages = enlarged(geology.noise("terraces", coarse, 2), coarse, window)
    walls = country.stacked("talus") * (1 + country.stacked("strata") * GORGE_WALLS)
    floodplains.fit(
        rivers.planes, steep, patches, ages, _bays(geology, window), walls, cell,
        terrace_height(geology), channel_depth(geology), window.level - network.level,
        target, sediment, water, base, free,
    )  # fmt: skip
    has_straits = window.level <= network.level + STRAIT_LEVELS and heights.min() <= 0
    sea = with_straits(is_sea, heights, down, east) if has_straits else is_sea.astype(F)
    round_shore(sea, steep, patches, target)
    if spared:
        free *= doubled(1 - smooth * spared, LINEAR)
    if hard.ndim:
        free *= 1 - hard * UNGULLIED
    if cover.ndim:
        free *= 1 - cover * UNWORN_LAVA
    if pinned.ndim:
        free, target = free * (1 - pinned), target * (1 - pinned) + unfitted
    if geology.has_basins:
        sediment = frayed(sediment, patches)
        free *= 1 - playa_share(sediment)
    if window.level == surf_level(geology):
        cut_coast(geology, window, is_sea, steep, patches, target, sediment, free)

    # The parent's links and the rivers are laid down as falling lines. All other points come down
    # to the target only as far as they can drain to such a line, or to the sea.
    levels = np.where(target > 0, UNREACHED, target)
    doubling.lay_links(heights, down, east, levels)
    rivers.lay(levels, area)
    heights = drained(levels, target, cell * FILL_SLOPE, doubling.DRAINING_STEPS)
    return Hillsides(heights, target, area, sediment, steep, patches, water, base, free)


def _hogbacks(
    geology: Geology, window: Window, country: Traits, parent: Floats, floor: Floats
) -> tuple[Floats, Floats]:
    """The metres that keep their crests sharp, and how far each point is of their rock."""
    if window.level > VALLEY_LEVEL + HOGBACK_LEVELS or not geology.typical.hogbacks:
        return np.zeros((), F), np.zeros((), F)
    points, cell = 1 << window.level - VALLEY_LEVEL, F(geology.cell(window.level))
    rise, hard = country.folds.crests(
        points, *(geology.noise(each, window, 2) for each in ("knobs", "kinks"))
    )
    # None is raised in a water gap, under the sea, or where an edit has taken the ridge away.
    bulge = np.minimum(parent - blur(parent, 1), parent * F(0.1)) / (cell * FULL_BULGE)
    rise *= smoothstep(doubled(bulge, LINEAR)) * smoothstep(floor * F(0.5))
    run = np.minimum(cell, country.relief * HIGHEST_CREST / F(points))
    return rise * (run * country.hogbacks), hard * country.hogbacks


def _repose(sediment: Floats) -> Floats:
    return REPOSE + (FAN_REPOSE - REPOSE) * gravel_share(sediment) * (1 - playa_share(sediment))


def _bays(geology: Geology, window: Window) -> Floats:
    """Noise that all fine levels share, in metres, by which banks and floors stray."""
    bays, level = np.zeros((window.rows, window.columns), F), geology.first
    for longest in BAY_CELLS:
        while geology.cell(level) > longest:
            level += 1
        if level <= window.level:
            coarse = window.covering(level)
            noise = geology.noise("bays", coarse, 2) * F(geology.cell(level) * BAY_DEPTH)
            bays += enlarged(noise, coarse, window)
    return bays


def _refined(
    geology: Geology, parent: Window, country: Traits, heights: Floats, down: Floats, east: Floats,
    floor: Floats,
) -> Floats:  # fmt: skip
    """The parent's heights on twice the points, with its creases and cliffs as sharp as before."""
    has_cliffs = _has_cliffs(geology, parent.level + 1)
    if has_cliffs:
        above = Traits(geology, parent)
        heights = unstepped(heights, geology.column, above.relief, above.strata)
    target = warped(doubled(heights, CUBIC), down, east)
    keener = F(schedule_of(geology, parent.level + 1).keenness) + country.rounding * UNROUNDED
    keener *= geology.coarseness(parent.level + 1)
    target = creases.creased(target, floor, 1 - country.rounding + keener)
    return stepped(target, geology.column, country.relief, country.strata) if has_cliffs else target


def _worn(
    geology: Geology, window: Window, ground: Hillsides, schedule: Schedule
) -> tuple[Floats, ...]:
    return worn(geology, window, ground, schedule, _is_stepped(geology, window.level))


def _is_stepped(geology: Geology, level: int) -> bool:
    """Where kinds are mixed the steps differ from place to place, and unstepping leaves pits."""
    return bool(geology.typical.strata >= 1) and _has_cliffs(geology, level)


def _has_cliffs(geology: Geology, level: int) -> bool:
    return bool(geology.cell(level) * CLIFF_CELLS > geology.typical.relief)
