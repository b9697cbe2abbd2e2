"""The first ground: the trunk rivers' valleys cut into the rock, and their gravel and deltas."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.curves import quantile
from terrain.land.erosion.local import playas
from terrain.land.erosion.local.bedrock import Bedrock, Rock
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.esplanades import strip_benches
from terrain.land.erosion.local.geology import VALLEY_LEVEL, Geology, Traits
from terrain.land.erosion.local.lines import FINER, REACH, Lines, roots_of
from terrain.land.erosion.local.stamps import cut_valleys, lay_beds, raise_cones
from terrain.land.erosion.local.stencils import UNREACHED, F, drained, smoothstep
from terrain.land.erosion.local.strata import stepped, unstepped
from terrain.land.erosion.local.volcanoes import volcanics
from terrain.land.quadtree.window import Window
from terrain.land.water.sediments import THICKEST_GRAVEL

# Lengths are in cells of the valleys' level, unless they are said to be the root's.
WIDEST_FLOOR, WIDEST_DELTA = 4, 12
WIDEST_SIDE = (REACH - WIDEST_FLOOR) // 2
DRAINING_STEPS = 24  # well over the 16 seen from a point to a stream, even in lava
MARGIN = DRAINING_STEPS + playas.REACH
HALF_GROWN = 19  # root cells that drain to a valley of half the greatest width
BENDING_CELLS = 10  # a valley that drains fewer is cut straight from node to node, which is quicker
FLOOR_WIDTH, TROUGH_FLOOR = F(0.25), F(0.3)
GORGE_DEPTH = F(0.5)  # of the relief; so deep a river's valley has no floor
RECUT = F(0.25)  # in some districts, rivers have since cut this share of a U back to a V
INLET_FLOOR = F(0.8)  # the least of a drowned valley, lest it break into pools between the points
SHALLOWEST = F(0.02)  # of the relief; a valley that would be shallower is left to the sweeps
SPURS, SOFT_ROCK = F(0.07), F(0.6)  # chance's part in a side's hardness, and that of the widest
LEAST_DELTA, DELTA_HEIGHT = 18, F(0.0025)  # root cells drained, and of the relief
FILL_DROP = DELTA_HEIGHT / (4 * WIDEST_DELTA)  # of the relief, for each cell; chance may double it
BEDDED_FILL = F(6)  # times more in level beds, where stepping would round so slight a fall away
LEAST_FAN, FAN_RUN, WIDEST_FAN = F(3), F(54), 22  # radii; the second is for the root of a basin
BETWEEN_FANS = F(0.16)  # the share of a range's apron that lies there
TRIMMING_CELLS, TRIMMING_FORM = 40, np.array((1, 3, 0, 0.5), F)  # see `cut_valleys`
GAP_CELLS, GAP_FORM = 4, np.array((0.2, 1.1, 0, 0), F)  # the same, of a water gap in a hogback
HOGBACK_KNOBS = F(2.5)  # times the spurs' part in its height
HARD_CORE, UNWORN_HOGBACK = F(0.25), F(0.8)  # from so many cells high, it wears this much less
MANTLE, PLATEAU_TOP = F(4), F(0.9)  # metres of soil that smooth a plateau's sags; of the relief
PERENNIAL = 200  # root cells drained
KNOBS = F(0.03)  # of the relief, for each unit of hardness: the rock that ice leaves on its floor
TILL = F(0.35)  # metres that ice leaves
CORNER_REACH = 20  # over which the ground is eased back to the user's corners


def fetch_roots(roots: Blocks, inner: Window) -> None:
    """Those that `cut_first_valleys` will read."""
    roots.fetch(roots_of(inner.grown(MARGIN)))


def sea_rise(bedrock: Bedrock, roots: Blocks) -> F:
    """Metres that the sea must rise into the valleys, to cover its share of the home square."""
    if not bedrock.sea_share:
        return F(0)
    window = bedrock.geology.home.window(VALLEY_LEVEL)
    rock, lines, risen = bedrock.at(window), Lines.of(bedrock.geology, roots, window), F(0)
    for _ in range(2):  # the valleys that it drowns are cut wider, and hold more of it
        ground, *_ = _carved(bedrock, rock, lines, window, risen)
        risen = max(quantile(ground, bedrock.sea_share), F(0))
    return risen


def cut_first_valleys(bedrock: Bedrock, roots: Blocks, risen: F, inner: Window) -> Floats:
    """Heights, cells drained, metres of sediment, the rock's hardness, and last a plane that is 1
    where water has hardly worn: on a hogback or a volcano, or the floor of a trough or a cirque."""
    geology, window = bedrock.geology, inner.grown(MARGIN)
    rock, lines = bedrock.at(window), Lines.of(bedrock.geology, roots, window)
    ground, sediment, flooded, unworn = _carved(bedrock, rock, lines, window, risen)
    ground, beds = ground - risen, lines.beds - risen
    delta = geology.typical.relief * DELTA_HEIGHT
    deltas = _deltas(lines, beds, delta, ground.shape)
    ragged = deltas / delta * rock.hardness * 5
    silt = np.maximum(deltas - ground, 0) * smoothstep(ragged)
    ground += silt
    if geology.ground.corners is not None:
        ground += (rock.heights - ground) * geology.near_corners(window, CORNER_REACH)

    levels, area = np.where(ground > 0, UNREACHED, ground), np.ones_like(ground)
    lay_beds(lines.places, beds, lines.trunks.cells * F(FINER * FINER), levels, area)
    is_silted = (deltas > 0) & (levels > -2 * delta)  # deeper water stays open, for what lies above
    levels = np.where(is_silted, np.maximum(levels, np.minimum(ground, deltas)), levels)
    drop = (geology.chance("fill").uniform(window) + 1) * (geology.typical.relief * FILL_DROP)
    drop *= 1 + Traits(geology, window).strata * BEDDED_FILL
    heights = drained(levels, ground, drop, DRAINING_STEPS)
    if geology.typical.faulting:
        sediment = playas.with_clay(geology, heights, sediment, flooded)
    sediment += np.minimum(silt, np.maximum(THICKEST_GRAVEL - sediment, 0))
    planes = heights, area, sediment, rock.hardness, unworn
    return np.stack([window.cut(each, inner) for each in planes])


def _carved(
    bedrock: Bedrock, rock: Rock, lines: Lines, window: Window, risen: F
) -> tuple[Floats, Floats, Floats, Floats]:
    """The ground before the sea rises, the sediment in it, the metres by which clay has flooded
    that, and how far each point is unworn."""
    geology, (trunks, country, places, beds, base, _) = bedrock.geology, lines
    around = Traits(geology, window)
    uncut = bedrock.uncut(rock.heights, base, around)
    boldness = bedrock.boldness(country)[:, None]
    beds = unstepped(beds, geology.column, country.relief[:, None], boldness)
    depth, is_drowned = trunks.rock - trunks.end_bed, trunks.end_bed < risen
    forms = _cross_sections(geology, window, lines, depth, is_drowned)
    # Hard rock makes a side narrower, never wider, so that a valley's reach is known.
    spurs = rock.hardness * (1 + geology.noise("spurs", window, 2) * SPURS)
    resistance = 1 + np.maximum(spurs - SOFT_ROCK, 0) * F(0.5)
    ground, ice, is_cut = uncut.copy(), np.zeros_like(uncut), depth > country.relief * SHALLOWEST
    for stride, is_chosen in (1, trunks.cells >= BENDING_CELLS), (2, trunks.cells < BENDING_CELLS):
        chosen = is_chosen & (is_cut | is_drowned)
        course, falls = places[chosen, ::stride].copy(), beds[chosen, ::stride].copy()
        cut_valleys(course, falls, forms[chosen], uncut, resistance, ground, ice)
    if bedrock.boldness(geology.typical):
        strip_benches(geology, window, lines, beds[:, 0], uncut, resistance, ground)

    ground += (
        smoothstep(ice) * np.maximum(spurs - rock.hardness, 0) * (geology.typical.relief * KNOBS)
    )

    knobs = 1 + (spurs - rock.hardness) * HOGBACK_KNOBS
    hogbacks = _with_water_gaps(lines, rock.hogbacks * np.maximum(knobs, 0))
    ground = stepped(ground + hogbacks, geology.column, around.relief, bedrock.boldness(around))
    gravel = flooded = np.zeros_like(ground)
    if geology.typical.faulting:
        fans = _fans(lines, rock.apron)
        fans -= playas.clay_depths(geology, window, _beside_rivers(lines, fans.shape))
        gravel = np.maximum(base + np.maximum(fans, 0) - ground, 0)
        gravel *= smoothstep(rock.floor / geology.typical.relief * 80)
        ground += gravel
        gravel, flooded = playas.deepened(geology, gravel), -fans * (gravel > 0)
    mantle = smoothstep(around.folds.past_front * F(0.12) + F(0.2)) * around.strata * MANTLE
    on_top = smoothstep((ground / around.relief - PLATEAU_TOP) * 12)
    hard = smoothstep(hogbacks / (F(geology.cell(VALLEY_LEVEL)) * HARD_CORE)) * UNWORN_HOGBACK
    unworn = np.maximum(smoothstep(ice * 2 - F(0.6)), hard)
    if geology.typical.volcanism:
        rise, cover = volcanics(geology, window)
        ground += rise * on_top
        unworn = np.maximum(unworn, cover * on_top)
    return ground, gravel + mantle * on_top + smoothstep(ice) * TILL, flooded, unworn


def _cross_sections(
    geology: Geology, window: Window, lines: Lines, depth: Floats, is_drowned: NDArray[np.bool_]
) -> Floats:
    """Each line's `forms`, for `cut_valleys`."""
    cells, country = lines.trunks.cells, lines.country
    grown = cells / (cells + HALF_GROWN)
    side = np.maximum(depth, 0) / (country.wall * F(geology.cell(VALLEY_LEVEL)))
    side += country.breadth * FINER * (F(0.5) + grown)
    # A canyon's side has no shoulder, so it takes the whole of the way up to the rock.
    side = np.minimum(np.maximum(side, 1) * (1 - country.strata / 2), WIDEST_SIDE)
    floor = grown * grown * country.floodplain * FLOOR_WIDTH
    floor *= 1 - smoothstep(depth / (country.relief * GORGE_DEPTH))
    trough = country.trough.copy()
    if geology.typical.trough:
        recut = smoothstep(geology.broad_noise("recut", roots_of(window), 2)[lines.points])
        trough *= 1 - recut * RECUT
    floor += trough * TROUGH_FLOOR
    floor = np.minimum(np.maximum(floor, is_drowned * INLET_FLOOR), WIDEST_FLOOR)
    return np.column_stack((floor, side, trough, country.strata))


def _with_water_gaps(lines: Lines, hogbacks: Floats) -> Floats:
    has_gap = lines.trunks.cells >= GAP_CELLS
    gapped, (even, unused) = hogbacks.copy(), np.ones((2, *hogbacks.shape), F)
    forms, beds = np.tile(GAP_FORM, (has_gap.sum(), 1)), 0 * lines.beds[has_gap]
    cut_valleys(lines.places[has_gap], beds, forms, hogbacks, even, gapped, unused)
    return gapped


def _fans(lines: Lines, apron: Floats) -> Floats:
    """The gravel's height above the basin's floor: a cone from the mouth of each canyon."""
    trunks, cones = lines.trunks, np.zeros_like(apron)
    has_fan = trunks.fan > 0
    run = trunks.fan / lines.country.relief * FAN_RUN * np.sqrt(np.sqrt(trunks.cells))
    radii = np.minimum(run + LEAST_FAN, WIDEST_FAN)
    raise_cones(lines.places[has_fan, 1], trunks.fan[has_fan], radii[has_fan], cones)
    fans = cones.clip(apron * BETWEEN_FANS, apron)
    # A great river trims their toes.
    is_great, trimmed, even = trunks.cells >= TRIMMING_CELLS, fans.copy(), np.ones_like(fans)
    above = np.maximum(lines.beds[is_great] - trunks.base[is_great, None], 0)
    forms = np.tile(TRIMMING_FORM, (len(above), 1))
    cut_valleys(lines.places[is_great], above, forms, fans, even, trimmed, cones)
    return trimmed


def _beside_rivers(lines: Lines, shape: tuple[int, ...]) -> Floats:
    """1 along the trunks that flow all year even in a desert, and 0 a valley's side away."""
    is_great, (even, uncut, nearness) = lines.trunks.cells >= PERENNIAL, np.zeros((3, *shape), F)
    forms = np.tile(np.array((1, WIDEST_SIDE, 1, 0), F), (is_great.sum(), 1))
    cut_valleys(
        lines.places[is_great], lines.beds[is_great], forms, even, even + 1, uncut, nearness
    )
    return np.asarray(nearness)


def _deltas(lines: Lines, beds: Floats, height: F, shape: tuple[int, ...]) -> Floats:
    """A low cone from where each large river comes down to that height."""
    cells, country = lines.trunks.cells, lines.country
    has_delta = (beds[:, 0] > height) & (beds[:, -1] <= height) & (cells > LEAST_DELTA)
    apexes = lines.places[has_delta, (beds[has_delta] > height).sum(axis=1) - 1]
    radius = np.sqrt(cells) * country.floodplain * (F(0.6) - country.trough * F(0.45)) + 2
    cones = np.zeros(shape, F)
    raise_cones(
        apexes, np.full(len(apexes), height), np.minimum(radius, WIDEST_DELTA)[has_delta], cones
    )
    return cones
