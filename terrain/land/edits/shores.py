"""Land, sea, lakes, beaches and rivers. Distances are in the edit's own sizes unless in metres."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.cones import under
from terrain.land.curves import quantile, smoothstep, soft_clip
from terrain.land.edits.fields import from_zero
from terrain.land.edits.frame import LAND_HEIGHT, SEA_DEPTH, length_of
from terrain.land.edits.gullies import gullied
from terrain.land.edits.landforms import downhill, winding
from terrain.land.edits.site import Change, F, Site, eased, softened
from terrain.recipe.edits.shaping import Beach, Lake, Land, River, Sea

MARGIN = F(0.72)  # outside the outline, over which the old ground returns
LAKE_DEPTH = 0.06  # if not given
LAND_ROCK, COASTAL_PLAIN = 4, F(0.14)
SHORE_SLOPE = F(0.25)  # of new land or sea at the water's edge, in its heights for each size
LAKE_LEVEL = 0.1  # the share of a lake's shore that is banked up to hold it
LOWEST_LAKE = 0.01  # above the sea
FREEBOARD, BERM = F(0.008), F(0.14)  # the height and the width of the lowest bank
DRY = F(0.01)  # metres by which a lake's ground stands over its level until the bed is dug
TO_OUTLET = F(3e-4)  # the slope of that ground, so that rivers cross it
BEACH_SLOPE, BEACH_HEIGHT = F(0.045), 3.0  # and metres at most
SHALLOWS, SHOAL = F(0.04), F(0.004)  # the steepest and the gentlest slope under water
DUNES = F(0.25)  # metres
SWALE_SLOPE, SWALE_DEPTH = F(0.05), F(0.05)  # of the sand beside a stream; the second is metres
BACKSHORE = F(8)  # metres above the sand at which ground at a beach's edge is left alone
WIDE_BACKSHORE = 0.06  # the same as a share of a wide beach's size, since erosion raises more there
RIVER_WIDTH = 1 / 220  # of its length, if not given
RIVER_SWING, RIVER_WAVE = 0.16, 1.3
MEANDER_SWING, MEANDER_WAVE = 1.6, 9  # in widths
INCISION, MOST_INCISION = 0.25, 0.4  # below the ground: in widths, and as a share of its height
RIVER_GRADE = 5e-4
VALLEY_SIDE = F(0.3)  # the slope that a river's cutting has, if there is room


def land(site: Site, edit: Land) -> Change:
    inside, before = site.inside(edit), site.heights
    height = F(edit.height or LAND_HEIGHT * site.size)
    inland = soft_clip(np.maximum(inside, 0) * F(1.6), 1)
    hills = smoothstep(site.noise("hills", 0.9 * site.size) * F(0.45) + F(0.55))
    relief = gullied(site, inland * (COASTAL_PLAIN + inland * hills), LAND_ROCK)
    relief = relief / max(relief.max(), F(1e-6)) * F(0.85)
    new = (relief + soft_clip(inside * SHORE_SLOPE * 2, 0.15)) * height
    shelf = smoothstep(1 + inside / MARGIN)
    new = np.where(inside > 0, new, before + (new - before) * shelf)
    raised = np.maximum(new - before, 0)
    return Change(before + raised, 1 - shelf * smoothstep(raised / height * 20))


def sea(site: Site, edit: Sea) -> Change:
    inside, before = site.inside(edit), site.heights
    depth = F(edit.depth or SEA_DEPTH * site.size)
    # The land's own valleys become inlets, and its spurs headlands.
    detail = site.broad(before, 0.05) - site.broad(before, 0.3)
    inside -= soft_clip(detail / max(np.abs(detail).max(), F(1e-6)) * F(0.35), 0.12) * (before > 0)
    offshore = soft_clip(np.maximum(inside, 0) * 4, 1)
    floor = -depth * offshore * (F(0.4) + offshore * F(0.7))
    ashore = (-inside / (MARGIN - F(0.1))).clip(0, 1)
    kept = smoothstep(ashore) * F(0.6) + ashore * (2 - ashore) * F(0.4)
    heights = np.minimum(np.where(inside > 0, floor, before * kept), before)
    return Change(heights, 1 - (1 - kept) * smoothstep((before - heights) / depth * 20))


def lake(site: Site, edit: Lake) -> Change:
    """The ground is only levelled. Its bed is dug last, so that rivers run in and out of it."""
    inside, before, size = site.inside(edit), site.heights, F(site.size)
    on_shore = np.abs(inside) <= max(site.cell / site.size, float(np.abs(inside).min()))
    level = F(
        edit.height or max(float(quantile(before[on_shore], LAKE_LEVEL)), LOWEST_LAKE * site.size)
    )
    row, column = np.unravel_index(np.where(on_shore, before, np.inf).argmin(), before.shape)
    outlet = site.corner + np.array((site.east[column], site.south[row]))
    tilt = site.from_point((outlet[0], outlet[1])) * min(TO_OUTLET, FREEBOARD / 4)

    ashore = (-inside / MARGIN).clip(0, 1)
    bank = level + DRY + tilt + size * FREEBOARD * smoothstep(ashore * MARGIN / BERM)
    above = smoothstep(ashore) * F(0.7) + ashore * (2 - ashore) * F(0.3)
    below = smoothstep((ashore * MARGIN - BERM) / (MARGIN - BERM))
    heights = bank + (before - bank) * np.where(before > bank, above, below)
    offshore = soft_clip(inside * F(1.8), 1)
    depths = offshore / max(offshore.max(), F(1e-6)) * F(edit.depth or LAKE_DEPTH * site.size)
    depths = np.minimum(depths, level * F(0.9))  # a bed under the sea would count as sea
    return Change(heights, below, False, lake=(float(level), depths))


def beach(site: Site, edit: Beach, *, is_eroded: bool = False) -> Change:
    """Where the area holds no coast, a sandbank rises from the sea, or knolls are worn down.

    If a landscape has eroded it since, its streams have sunk nearly to the sea. The sand then falls
    gently towards each, and the slopes behind it are there already.
    """
    inside, before = site.broad(site.inside(edit), 0.15), site.heights
    is_land = before[inside >= min(0, inside.max())] > 0
    kept = smoothstep(-inside / MARGIN)
    if is_land.all():  # a filled valley would leave its stream in a ditch, so nothing is raised
        over = site.broad(np.maximum(before - site.broad(before, 0.15), 0), 0.05)
        worn = np.minimum(over, np.maximum(before, 0) / 2) * (1 - kept)
        return Change(before - worn, None, False)
    if is_land.any():  # waves straighten the shore
        coast = site.broad(from_zero(before, site.cell), 0.12)
    else:
        coast = (inside - F(0.25)) * F(site.size)
    dunes = site.noise("dunes", 0.2 * site.size) * DUNES
    dry = soft_clip(coast * BEACH_SLOPE, BEACH_HEIGHT)
    dry += dunes * smoothstep(dry / F(BEACH_HEIGHT) * 3 - 1)
    sand = np.where(coast > 0, dry, np.maximum(coast * SHALLOWS, np.minimum(before, coast * SHOAL)))
    if is_eroded:
        swales = under(np.maximum(before, 0), SWALE_SLOPE * F(site.cell))
        sand = np.minimum(sand, site.broad(swales, 0.1) + SWALE_DEPTH)
        share, backshore = 1 - kept, max(BACKSHORE, F(WIDE_BACKSHORE * site.size))
        bluff = site.broad(np.maximum(before - sand, 0) * (share > 0), 0.1) / backshore
        kept = 1 - share * smoothstep(share * 2 - bluff)
    return Change(sand + (before - sand) * kept, kept, False)


def river_width(edit: River) -> float:
    return edit.width or length_of(edit.path) * RIVER_WIDTH


def river(site: Site, edit: River) -> Change:
    """Its valley. The channel is cut with those of the other rivers."""
    width, before = river_width(edit), site.heights
    line = winding(site, site.local(edit.path), site.size * RIVER_SWING, site.size * RIVER_WAVE)
    line = winding(site, line, width * MEANDER_SWING, max(width * MEANDER_WAVE, 6 * site.cell))
    line, ground = downhill(line, site.along(_lowest_near(before), line))
    lowest = np.maximum(np.minimum.accumulate(ground), 0)
    levels = np.maximum(lowest - INCISION * width, lowest * (1 - MOST_INCISION))
    for _ in range(12):  # a step is worn back into a slope
        levels = np.minimum(levels, eased(levels, 2))
    fall = min(RIVER_GRADE * site.cell, levels[0] / len(line) / 4)
    levels = np.maximum(levels - np.arange(len(line)) * fall, levels * 0.5)

    distance, level = site.from_line(line, site.size + site.cell, levels)
    plain = F(max(1.5 * width, site.cell))
    above = before - level
    cutting = site.broad(np.maximum(above, 0), 0.3) / VALLEY_SIDE + plain * 2
    spurs = 1 + site.noise("spurs", site.size * 0.6, octaves=3).clip(-1, 1) * F(0.25)
    room = np.minimum(cutting * spurs, F(max(0.75 * site.size - float(plain), site.cell)))
    side = ((distance - plain) / room).clip(0, 1)
    kept = np.maximum(smoothstep(side) * F(0.6) + side * (2 - side) * F(0.4), distance > site.size)
    floor = level + np.minimum(distance, plain) * F(0.03)
    heights = np.where(before > 0, floor + (before - floor) * kept, before)
    keep = np.where(softened((before > 0).astype(F), 1) > 0, kept, F(1))
    return Change(heights.astype(F), keep.astype(F), False, np.column_stack((line, levels)))


def _lowest_near(heights: Floats) -> Floats:
    """So that a river passes below the bed of any stream that it crosses, and takes it in."""
    around = np.pad(heights, 1, "edge")
    for _ in range(2):
        around = np.minimum(np.minimum(around[:-2], around[2:]), around[1:-1]).T
    return np.where(heights > 0, np.maximum(around, heights * F(0.5)), heights)
