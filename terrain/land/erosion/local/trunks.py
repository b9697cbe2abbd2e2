"""The trunk rivers: where they run on the coarse root lattice, and how high their beds lie."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.erosion.local.bedrock import Bedrock
from terrain.land.erosion.local.drainage import CURVE_REACH, Tree, basin_size, links, upstream
from terrain.land.erosion.local.geology import Traits
from terrain.land.erosion.local.stencils import UNREACHED, F, blur, drained
from terrain.land.quadtree.window import Window

ROUTING_STEPS = 48
BASIN_STEPS = 32  # a river this long has cut its valley to the full depth
LARGEST_BASIN = 400  # cells; a river of that length counts as draining this many
BED_SMOOTHINGS = 2
TREE_MARGIN = max(CURVE_REACH, BED_SMOOTHINGS + 1) + 2
MARGIN = ROUTING_STEPS + 1 + BASIN_STEPS + TREE_MARGIN
# Far from the sea, rivers end in lakes. One may lie in each square of this many points, and no
# point is more than ROUTING_STEPS from its own. None is in the home square, which they then cross.
SINKS_APART, SINK_PLACE, SINK_WANDER = 64, (44, 16), 8
SINK_HEIGHT = F(0.035)  # of the relief; rivers that can reach the sea lower down pass it by
BEYOND_EDGE = 2  # points past a steered map, where its rivers end
GRADE = F(0.0016)  # of the relief, for each cell of ordinary rock
LOWLAND_COST = F(0.3)  # of crossing the lowest country, beside the highest
STEERED_PERCH = F(0.45)  # the user's heights are cut this much less
MOUTH_HEIGHT = F(0.0015)  # of the relief, which leaves room for a delta
FAN_HEIGHT = F(0.09)  # of the relief; small washes may run this far above the rock
APRON_KEPT = F(0.9)
JITTER, WINDING = F(0.9), F(0.55)  # cells


class Trunks(NamedTuple):
    """The planes of the root lattice. They are 0 off the streams, but for the last two."""

    cells: Floats  # that drain through the point
    bed: Floats  # metres
    end_bed: Floats
    has_fan: Floats
    has_delta: Floats
    rock: Floats  # metres
    base: Floats  # the height of the largest river that could run here


def route_trunks(bedrock: Bedrock, inner: Window) -> Floats:
    """The planes of `Trunks`, and then of `Curves`."""
    geology, window = bedrock.geology, inner.grown(MARGIN)
    rock, country = bedrock.at(window), Traits(geology, window)
    land, above = rock.heights > 0, np.maximum(rock.heights - bedrock.base_level, 0)

    # Each river takes the cheapest way to an outlet, and climbs inland by what it costs.
    whim = geology.noise("routes", window, 1) * F(0.3) + geology.chance("detours").normal(
        window
    ) * F(0.2)
    cost = (LOWLAND_COST + above / country.relief) * rock.hardness * (1 + soft_clip(whim, 0.8))
    perch = country.perch + (1 - country.perch) * STEERED_PERCH * (bedrock.steered is not None)
    # Some coasts are drowned, and others have deltas. Ice has cut below the sea on all of its own.
    drowned = np.maximum(smoothstep(country.vigour * 2 - F(1.3)), country.trough) * bedrock.has_sea
    mouth = country.relief * MOUTH_HEIGHT - country.drowning * drowned
    lowest = np.maximum(above * perch, rock.apron * APRON_KEPT) + bedrock.base_level + mouth
    outlets = np.where(land, _inland_outlets(bedrock, window, lowest, country), mouth)
    base = drained(
        outlets, np.where(land, lowest, mouth), cost * cost * country.relief * GRADE, ROUTING_STEPS
    )

    middle = inner.grown(MARGIN - ROUTING_STEPS)
    base, heights, apron = (window.cut(each, middle) for each in (base, rock.heights, rock.apron))
    land, country = heights > 0, Traits(geology, middle)
    ways, receiver = links(np.ascontiguousarray(base))
    ways[~land.ravel()], receiver[~land.ravel()] = -1, np.flatnonzero(~land)
    found = upstream(receiver, land, base, BASIN_STEPS)
    cells, longest = basin_size(found, BASIN_STEPS, LARGEST_BASIN), found.longest
    # A stream cuts deeper the more it drains, and can never lie above its own source.
    size = cells / country.catchment
    power = np.sqrt(size) + (size - np.sqrt(size)) * country.strata
    uncut = (1 - longest / F(BASIN_STEPS)) / (1 + size * power)
    spare = (np.maximum(heights - base, 0) + country.faulting * country.relief * FAN_HEIGHT) * uncut
    beds = (base - upstream(receiver, land, -spare, BASIN_STEPS).greatest * land).ravel()
    for _ in range(BED_SMOOTHINGS):
        beds = beds + (beds[receiver] - beds) * F(0.3)

    needed = np.zeros_like(cells)
    middle.cut(needed, inner.grown(TREE_MARGIN))[:] = 1
    tree = Tree.of(needed * cells > land, ways, receiver, cells)
    jitter = np.stack([tree.pick(geology.chance(way).uniform(middle)) for way in ("south", "east")])
    winding = (tree.pick(geology.chance("winding").uniform(middle)) - F(0.5)) * WINDING
    in_range = tree.pick(heights) > tree.pick(apron) * F(1.3)
    on_streams = (
        tree.pick(cells),
        tree.pick(beds),
        tree.pick(beds)[tree.receiver],
        in_range & ~in_range[tree.receiver] & (tree.pick(apron) > 0),
        (tree.pick(heights) <= 0) & (tree.pick(base) > 0),
    )
    stack = np.zeros((len(Trunks._fields) + 8, land.size), F)
    stack[: len(on_streams), tree.points] = on_streams
    stack[len(on_streams) : -8] = heights.ravel(), blur(np.maximum(base, 0), 1).ravel()
    stack[-8:, tree.points] = np.concatenate(tree.curves((jitter - F(0.5)) * JITTER, winding))
    return middle.cut(stack.reshape(-1, *land.shape), inner)


def _inland_outlets(bedrock: Bedrock, window: Window, lowest: Floats, country: Traits) -> Floats:
    """The height at which water may end on land, and UNREACHED where it may not."""
    geology = bedrock.geology
    rows, columns = window.row_numbers()[:, None], window.column_numbers()
    _, height, width = geology.home.at(window.level)
    if geology.period is not None:
        is_sink = (rows % height == 0) & (columns % width == width // 2) & (not bedrock.has_sea)
    elif bedrock.steered is not None:
        outside = np.maximum(
            np.maximum(-rows, rows - height), np.maximum(-columns, columns - width)
        )
        return np.where(outside > BEYOND_EDGE, lowest, UNREACHED)
    else:
        pick = geology.chance("sinks").uniform(Window(window.level, 0, 0, 1, 2))[0]
        south, east = np.array(SINK_PLACE) + (pick * SINK_WANDER).astype(int)
        # Every other column of sinks is set off by half, so that they do not stand in rows.
        is_sink = (columns % SINKS_APART == east) & (
            (rows + columns // SINKS_APART * (SINKS_APART // 2)) % SINKS_APART == south
        )
    return np.where(is_sink, lowest + country.relief * SINK_HEIGHT, UNREACHED)
