"""The trunk rivers: where they run on the coarse root lattice, and how high their beds lie."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.erosion.local.bedrock import Bedrock
from terrain.land.erosion.local.drainage import (
    CURVE_PLANES,
    CURVE_REACH,
    Curves,
    Tree,
    basin_size,
    links,
    upstream,
)
from terrain.land.erosion.local.geology import VALLEY_LEVEL, Geology, Traits
from terrain.land.erosion.local.stencils import UNREACHED, F, blur, drained, sine
from terrain.land.erosion.local.strata import stepped
from terrain.land.erosion.local.volcanoes import has_vent, volcanic_fields
from terrain.land.quadtree.window import Window

ROUTING_STEPS = 48
BASIN_STEPS = 32  # a river this long has cut its valley to the full depth
LARGEST_BASIN = 400  # cells; a river of that length counts as draining this many
BED_SMOOTHINGS, BED_EASING = 2, F(0.3)  # the second is of a link's fall
# In level beds a side gorge eats back this many links from its river. Each then falls by at most
# this share of the relief, over the root of the cells that it drains.
GORGE_LINKS, GORGE_FALL = 3, F(0.4)
TREE_MARGIN = max(CURVE_REACH, BED_SMOOTHINGS + GORGE_LINKS + 1) + 2
MARGIN = ROUTING_STEPS + 1 + BASIN_STEPS + TREE_MARGIN
# Far from the sea, rivers end in lakes. One may lie in each square of this many points, and no
# point is more than ROUTING_STEPS from its own. None is in the home square, which they then cross.
SINKS_APART, HOME_MIDDLE, SINK_BEYOND, SINK_WANDER = 64, 16, 24, 12
GREAT_BENDS, WEAKEST_LINE = F(4), F(0.15)  # points, and of the usual cost
BACKING, BACKING_COST = F(0.15), F(4)  # of the way to the next sink, and times the usual cost
SINK_HEIGHT = F(0.035)  # of the relief; rivers that can reach the sea lower down pass it by
BEYOND_EDGE = 2  # points past a steered map, where its rivers end
GRADE = F(0.0011)  # of the relief, for each cell of ordinary rock
LEAST_COST = F(0.39)
LOWLAND_COST = F(0.26)  # of crossing the lowest country, beside the highest
ROUTE_WHIM, DETOURS = F(0.32), F(0.47)  # chance's part in that cost: smooth, and point by point
PLANED = F(0.12)  # so much less of the second, where ice has straightened the valleys
STEERED_PERCH = F(0.45)  # the user's heights are cut this much less
CORNER_REACH, CORNER_COST = 3, F(20)  # rivers keep this far from the user's corners
CIRQUE_CELLS, CIRQUE_DEPTH = 5, F(0.58)  # that drain to one, and the share of the rock that it cuts
OLD_UPLAND, OLD_CATCHMENT = F(0.45), F(6)  # how far feeble erosion leaves one; its wider valleys
HOGBACK_COST = F(6)  # for each cell of its height, so that rivers run beside one to a water gap
LAVA_COST, VENT_COST = F(1), F(10)  # times the usual cost, so that rivers run round a cone
POROUS = F(3)  # a valley begins so many times as late in lava as under ice
APRON_COST = F(12)  # for each relief of gravel, so that washes run straight down it
HEADROOM = F(0.05)  # of the relief; a wash's line runs this far above gravel, so as not to cut it
SILTING = F(0.005)  # the same, above a basin's floor, which silts up level with it
SILTING_CELLS = F(60)  # a river that drains twice as many would lose its line on such a flat
MOUTH, MOUTH_APRON = F(0.07), F(0.3)  # of the relief and the apron: where a canyon's walls end
LEAST_COUNTED, LEAST_COUNTED_DRY = 12.5, 150  # cells drained
LEAST_FAN = 3  # cells drained
JITTER, WINDING = F(0.9), F(0.55)  # cells


class Trunks(NamedTuple):
    """The planes of the root lattice. They are 0 off the streams, but for the last two."""

    cells: Floats  # that drain through the point
    bed: Floats  # metres
    end_bed: Floats
    fan: Floats  # metres from the basin's floor up to the apex, where a canyon ends
    rock: Floats  # metres
    base: Floats  # the height of the largest river that could run here


def fetch_setting(geology: Geology, inner: Window) -> None:
    """What `route_trunks` will read of it."""
    for blocks in geology.regions, geology.beds:
        blocks.fetch(inner.grown(MARGIN).covering(blocks.level))


def route_trunks(bedrock: Bedrock, inner: Window) -> Floats:
    """The planes of `Trunks`, and then of `Curves`."""
    geology, window = bedrock.geology, inner.grown(MARGIN)
    rock, country = bedrock.at(window), Traits(geology, window)
    rock = rock._replace(heights=rock.heights + rock.hogbacks)
    land, above = rock.heights > 0, np.maximum(rock.heights - bedrock.base_level, 0)

    # Each river takes the cheapest way to an outlet, and climbs inland by what it costs.
    whim = geology.noise("routes", window, 1) * ROUTE_WHIM
    whim += geology.chance("detours").normal(window) * (DETOURS - country.trough * PLANED)
    climb, strength = (
        LOWLAND_COST + above / country.relief,
        rock.hardness * (1 + soft_clip(whim, 0.85)),
    )
    cost = (climb * climb + LEAST_COST) * strength * strength
    cost *= 1 + rock.hogbacks * (HOGBACK_COST / F(geology.cell(VALLEY_LEVEL)))
    cost += rock.apron / country.relief * APRON_COST
    lava = np.zeros_like(cost)
    if geology.typical.volcanism:
        lava = volcanic_fields(geology, window)
        cost *= 1 + lava * LAVA_COST + has_vent(geology, window, lava) * VENT_COST
    perch = country.perch + (1 - country.perch) * STEERED_PERCH * (bedrock.steered is not None)
    perch = perch + (1 - perch) * geology.near_corners(window, CORNER_REACH)
    lowest = np.maximum(above * perch, rock.floor) + bedrock.base_level
    cost = cost * (1 + geology.near_corners(window, CORNER_REACH) * CORNER_COST)
    is_sink, detour = _inland_drainage(bedrock, window)
    outlets = (
        np.where(is_sink, lowest + country.relief * SINK_HEIGHT * bedrock.has_sea, UNREACHED) * land
    )
    is_pinned = land & (geology.near_corners(window, 1) == 1)  # no river may cross these
    drop = np.where(is_pinned, UNREACHED, cost * detour * country.relief * GRADE)
    routed = drained(outlets, lowest * land, drop, ROUTING_STEPS)
    base = np.where(is_pinned, lowest, routed)

    middle = inner.grown(MARGIN - ROUTING_STEPS)
    base, country = window.cut(base, middle), Traits(geology, middle)
    heights = bedrock.uncut(window.cut(rock.heights, middle), base, country)
    land = heights > 0
    heights = stepped(heights, geology.column, country.relief, bedrock.boldness(country))
    ways, receiver = links(np.ascontiguousarray(window.cut(routed, middle)))
    ways[~land.ravel()], receiver[~land.ravel()] = -1, np.flatnonzero(~land)
    late = np.maximum(smoothstep(window.cut(lava, middle) * 3) * POROUS, country.trough)
    found = upstream(receiver, land, -late, BASIN_STEPS)
    cells, length = basin_size(found, BASIN_STEPS, LARGEST_BASIN), found.longest / F(BASIN_STEPS)
    # A stream can never lie above its own source.
    apron = window.cut(rock.apron, middle)
    walls = np.maximum(heights - base - apron, 0)
    silting = country.faulting * np.minimum(country.relief * SILTING, base * F(0.1))
    silting *= smoothstep(2 - cells / SILTING_CELLS)
    headroom = np.minimum(apron * 2, country.relief * HEADROOM) + silting
    # A river whose area counts must keep to its line, and so cuts down through the gravel.
    on_gravel = smoothstep(2 - cells * F(2 / least_counted(geology)))
    spare = (apron + headroom) * on_gravel + walls * _uncut_share(country, cells, length)
    beds = (base - upstream(receiver, land, -spare, BASIN_STEPS).greatest * land).ravel()
    easing = (1 - geology.near_corners(middle, CORNER_REACH)).ravel() * BED_EASING
    for _ in range(BED_SMOOTHINGS):
        beds = beds + (beds[receiver] - beds) * easing
    if bedrock.boldness(geology.typical):
        steepest = country.relief * GORGE_FALL / (np.sqrt(cells) * country.strata + F(1e-6))
        for _ in range(GORGE_LINKS):
            beds = np.minimum(beds, beds[receiver] + steepest.ravel())

    needed = np.zeros_like(cells)
    middle.cut(needed, inner.grown(TREE_MARGIN))[:] = 1
    # Under ice or lava, valleys begin late. The earliest start upstream counts, so none breaks off.
    too_few = 1 - found.greatest * F(CIRQUE_CELLS - 1.5)
    tree = Tree.of(needed * cells > land * too_few, ways, receiver, cells)
    bed, gathered = tree.pick(beds), tree.pick(cells)
    fans = _fan_heights(tree, bed, base, heights, apron, country.relief) * (gathered >= LEAST_FAN)
    on_streams = gathered, bed, bed[tree.receiver], fans
    heights = np.where(apron > 0, np.maximum(heights, base + apron), heights)
    stack = np.zeros((len(Trunks._fields) + CURVE_PLANES, land.size), F)
    stack[: len(on_streams), tree.points] = on_streams
    stack[len(on_streams) : -CURVE_PLANES] = heights.ravel(), blur(np.maximum(base, 0), 1).ravel()
    stack[-CURVE_PLANES:, tree.points] = np.concatenate(_curves(bedrock, middle, tree, bed))
    return middle.cut(stack.reshape(-1, *land.shape), inner)


def _curves(bedrock: Bedrock, window: Window, tree: Tree, bed: Floats) -> Curves:
    geology, ways = bedrock.geology, ("south", "east")
    luck = np.stack([tree.pick(geology.chance(way).uniform(window)) for way in (*ways, "winding")])
    offsets, winding = (luck[:2] - F(0.5)) * JITTER, (luck[2] - F(0.5)) * WINDING
    if bedrock.boldness(geology.typical):
        country = Traits(geology, window)
        inland = smoothstep(bed / tree.pick(country.relief * country.perch))  # mouths stay put
        offsets += np.stack([tree.pick(each) for each in country.drift]) * inland
    return tree.curves(offsets, winding)


def least_counted(geology: Geology) -> float:
    """Root cells. A stream takes the area of no smaller trunk: it might stray from that one's line,
    down a fan or into another's side gorge, and would then narrow."""
    country = geology.typical
    return max(LEAST_COUNTED, float(max(country.faulting, country.strata)) * LEAST_COUNTED_DRY)


def _fan_heights(
    tree: Tree, bed: Floats, base: Floats, rock: Floats, apron: Floats, relief: Floats
) -> Floats:
    """For each node; 0 unless a canyon ends there."""
    is_canyon = tree.pick(rock - base) > tree.pick(apron * MOUTH_APRON + relief * MOUTH)
    is_mouth = is_canyon & ~is_canyon[tree.receiver] & (tree.pick(apron) > 0)
    apex = (bed + bed[tree.receiver]) * F(0.5) - tree.pick(base + relief * HEADROOM)
    heights: Floats = np.maximum(apex, 0) * is_mouth
    return heights


def _uncut_share(country: Traits, cells: Floats, length: Floats) -> Floats:
    """A stream cuts deeper the more it drains. Only a large one cuts a plateau or an old upland."""
    is_fluvial = (1 - country.strata) * (1 - country.trough) * (1 - country.faulting)
    old = smoothstep(F(1.5) - country.vigour * F(1.3)) * (is_fluvial * OLD_UPLAND)
    size, capped = cells / (country.catchment * (1 + old * OLD_CATCHMENT)), country.strata + old
    power = np.sqrt(size) + (size * size - np.sqrt(size)) * capped
    uncut = (1 - length + (length - length * length * length) * capped) / (1 + size * power)
    share: Floats = np.minimum(uncut, 1 - country.trough * CIRQUE_DEPTH * (cells >= CIRQUE_CELLS))
    return share


def _inland_drainage(bedrock: Bedrock, window: Window) -> tuple[NDArray[np.bool_], Floats]:
    """Where water may end on land, and by how much that layout multiplies the cost of a way."""
    geology, level = bedrock.geology, window.level
    rows, columns = window.row_numbers()[:, None], window.column_numbers()[None]
    _, height, width = geology.home.at(level)
    if geology.period is not None:
        is_sink = (rows % height == 0) & (columns % width == width // 2) & (not bedrock.has_sea)
        return is_sink, np.ones((), F)
    if bedrock.steered is not None:
        down, across = np.maximum(-rows, rows - height), np.maximum(-columns, columns - width)
        return np.maximum(down, across) > BEYOND_EDGE, np.ones((), F)

    turn, flip, side = geology.chance("sinks").uniform(Window(level, 0, 0, 1, 3))[0]
    along, across = (rows, columns) if turn < 0.5 else (columns, rows)
    along = (along - HOME_MIDDLE) * (1 if flip < 0.5 else -1) - SINK_BEYOND
    across = across - HOME_MIDDLE - int((side - 0.5) * SINK_WANDER) + SINKS_APART // 2
    # Every other file of sinks is set off by half, so that they do not stand in rows.
    along = (along + across // SINKS_APART * (SINKS_APART // 2)) % SINKS_APART
    across = across % SINKS_APART - SINKS_APART // 2
    is_sink = (along == 0) & (across == 0)
    if bedrock.has_sea:
        return is_sink, np.ones((), F)
    # A winding line of weak rock gathers one great river for each sink, and hard rock backs it.
    past = along.astype(F) / SINKS_APART
    bends = geology.field("great rivers", window, 2, 0.6) * sine(past * F(0.5)) * GREAT_BENDS
    weak = smoothstep(np.abs(across.astype(F) + bends) * F(0.5) - F(0.4))
    backing = 1 + (past < BACKING) * BACKING_COST * (along > 2)
    return is_sink, (WEAKEST_LINE + (1 - WEAKEST_LINE) * weak) * backing
