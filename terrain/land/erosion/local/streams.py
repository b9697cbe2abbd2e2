"""Finds the streams on the first level. They are fixed there, so every size has the same ones."""

from collections.abc import Callable

import numpy as np

from terrain.arrays import Floats
from terrain.land.countries import power_of
from terrain.land.curves import smoothstep
from terrain.land.erosion.local.drainage import (
    CURVE_PLANES,
    Tree,
    basin_size,
    capture,
    links,
    upstream,
)
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.hillslopes import steepness
from terrain.land.erosion.local.lakes import LAKE_REACH, LAKE_STEPS, Streams, flooded, longest_lakes
from terrain.land.erosion.local.lines import FINER
from terrain.land.erosion.local.network import BANK_HEIGHT, SPRING_TAPER, Links
from terrain.land.erosion.local.slabs import slabs
from terrain.land.erosion.local.stencils import DIAGONAL, UNREACHED, F
from terrain.land.erosion.local.trunks import least_counted
from terrain.land.erosion.local.windings import (
    CONFINING,
    EMBAYING_STEPS,
    Setting,
    floor_widths,
    meanders,
    valley_curves,
)
from terrain.land.quadtree.window import Window
from terrain.land.water.sediments import DEEP_GRAVEL

# Lengths are in cells of the first level, unless they are said to be metres.
UPSTREAM_STEPS = 16  # a stream this long is always one, however little it drains
LARGEST_BASIN = 110  # cells that it then counts as draining
SEA_STEPS = 2  # a channel is cut this far out, so that no later detail closes its mouth
DOWNCUT_STEPS, GRADING_STEPS = 2, 3
BED_STEPS = EMBAYING_STEPS + DOWNCUT_STEPS + GRADING_STEPS
# Besides these: one to find the links, and one each for a stub, a spring, a source, a floor, a
# cascade and a link's far end.
MARGIN = UPSTREAM_STEPS + SEA_STEPS + BED_STEPS + LAKE_REACH + 7
FEWEST_CELLS, FEWEST_HILLSLOPES = 9, 11  # drain to a stream's source; the second are squares
ICE_SMOOTHED = 0.74  # times as many more, on the sides that ice has lately planed
CAPPED = 1.2  # and on level beds, whose cliffs each small stream would gash
PARCHED = 1.8  # and in a desert
HALF_WIDTH, LEAST_HALF_WIDTH = F(2.2), F(0.5)  # metres; the first is for a square kilometre
MODEL_BROOK = F(0.12)  # cells; a tiny square's least half width, lest channels swamp it
GREAT_RIVER = F(20)  # kilometres across its basin, past which a river widens more slowly
CHANNEL_DEPTH = F(0.5)  # metres, times the root of the half width
SHALLOW_WASH = F(0.35)  # the share of that which a desert's channels lack
TERRACE = F(4)  # metres by which a river has cut into its valley's old floor
TERRACE_SHARE = F(1 / 90)  # of the relief, which that is never more than
BURIED_TERRACE = F(0.83)  # the share of that height which a desert's gravel hides
# Of a link's fall in each step, and more for each unit of vigour. Without it, the gullies beside a
# steep stream would outcut it.
DOWNCUT, VIGOROUS_DOWNCUT = F(0.15), F(0.14)
YOUNG_BED = F(0.6)  # a stream that has run only since the ice cuts this much less
SLAB_BED = F(0.74)  # and one that runs down a slab, this much
SPRING_HOLLOW = F(0.27)  # of its first link's fall: how deep a hollow a stream begins in
CORNER_REACH = 6  # no stream cuts down this near a corner that the user has set
FALL_CELLS = F(4.5)  # the usual length of the four links over which a stream's slope is taken
GENTLE, STEEPEST = F(0.015), F(3)  # slopes of a tributary: on its river's floor, and off it
STRAYING = F(0.8)  # of its width; a floor winds, and a tributary above it would need a causeway
CASCADE, CASCADE_FLOOR = F(0.25), F(2)  # the slope of one with almost none; and half widths


def margin(geology: Geology) -> int:
    """Only a country of troughs has the longest lakes, and needs all of MARGIN."""
    longest = max(int(longest_lakes(each.trough)) for each in geology.countries)
    return MARGIN - LAKE_STEPS + longest


def fewest_cells(geology: Geology) -> float:
    """That drain to a stream's source."""
    country = geology.typical
    hillslope = float(country.hillslope) / geology.cell(geology.first)
    sparser = country.trough * ICE_SMOOTHED + country.strata * CAPPED + country.faulting * PARCHED
    fewest = FEWEST_CELLS * (1 + float(sparser))
    return min(max(fewest, FEWEST_HILLSLOPES * hillslope * hillslope), LARGEST_BASIN)


def _power(geology: Geology) -> float:
    """A weak --strength cuts the streams less deep, but a strong one no deeper."""
    return min(power_of(geology.ground), 1)


def channel_depth(geology: Geology) -> F:
    """Metres, for each root of a channel's half width."""
    return F(CHANNEL_DEPTH * (1 - geology.typical.faulting * SHALLOW_WASH))


def terrace_height(geology: Geology) -> F:
    country, power = geology.typical, _power(geology)
    share = (1 - country.faulting * BURIED_TERRACE) * power * power
    return F(min(TERRACE, country.relief * TERRACE_SHARE) * share)


def find_streams(geology: Geology, ground: Callable[[Window], Floats], inner: Window) -> Floats:
    """The planes of `Links`, and then of `Curves`."""
    window = inner.grown(margin(geology))
    heights, area, sediment, trunks = np.ascontiguousarray(ground(window))
    cell, land, country = F(geology.cell(window.level)), heights > 0, Traits(geology, window)
    # On a smooth fan, washes would run side by side along the grid. These odds, after Fairfield and
    # Leymarie 1991, send them straight downhill on average.
    odds = 1 / (2 - geology.chance("washes").uniform(window))
    gravel = smoothstep(sediment / DEEP_GRAVEL)
    ways, receiver = links(heights, DIAGONAL + (odds - DIAGONAL) * gravel)
    drawn = geology.drawn_rivers(window)  # which nothing may lead astray
    capture(ways, receiver, heights, np.where(drawn > 0, UNREACHED, np.maximum(area, trunks)))
    trunks = trunks * (trunks > least_counted(geology) * FINER * FINER)
    found = upstream(receiver, land, trunks, UPSTREAM_STEPS)
    own = basin_size(found, UPSTREAM_STEPS, LARGEST_BASIN)
    # A trunk's area counts only once the stream is too long to be measured here.
    own = np.maximum(own, drawn)
    size = np.maximum(own, found.greatest * np.square(np.minimum(own / F(LARGEST_BASIN), 1)))
    is_stream = (land & (size >= fewest_cells(geology))).ravel()
    for _ in range(SEA_STEPS):
        is_stream[receiver[is_stream]] = True
    tree = Tree.of(is_stream, ways, receiver, size)
    is_stream[tree.points[tree.is_spring & ~tree.is_main]] = False  # one link is only a stub
    tree = Tree.of(is_stream, ways, receiver, size)
    below, size, level = tree.receiver, tree.pick(size), np.maximum(tree.pick(heights), 0)

    nodes = Setting(geology, window, country, tree)
    half_width = np.minimum(_half_width(size, cell) / cell, F(0.5))
    fall = (level[tree.source] - level[below[below[below]]]) / (cell * FALL_CELLS)
    walls = tree.pick(steepness(heights) / country.talus) / (cell * CONFINING)
    floor, gentle = floor_widths(nodes, half_width, fall, walls)

    is_sink = (receiver[tree.points] == tree.points) & (level > 0)
    vigour = tree.pick(country.vigour * (1 - country.strata * F(0.6)))  # caprock holds a bed up
    vigour *= F(_power(geology) ** 2)
    unpinned = 1 - tree.pick(geology.near_corners(window, CORNER_REACH))
    downcut = (DOWNCUT + vigour * VIGOROUS_DOWNCUT) * unpinned
    in_rock = 1 - tree.pick(gravel)
    downcut *= np.minimum(in_rock, 1 - tree.pick(country.trough) * YOUNG_BED)
    downcut *= 1 - tree.pick(slabs(geology, country, heights, window.level)) * SLAB_BED
    level = _incised(geology, tree, level, floor, downcut, in_rock)
    # A wash that strays from its trunk narrows, but if it grew shallower it would leave a pit.
    depth = np.sqrt(_half_width(tree.pick(own), cell)) * channel_depth(geology)
    depth *= 1 - tree.is_spring * SPRING_TAPER
    level = np.maximum(level - depth * BANK_HEIGHT, level * F(0.5))
    # A cascade has no floor, on which its bends would leave steps, and holds back no lake.
    own_fall = (level - level[below]) / cell
    cascade = smoothstep(np.maximum(own_fall, own_fall[tree.source]) / CASCADE - F(0.25))
    floor += (np.minimum(floor, half_width * CASCADE_FLOOR) - floor) * cascade
    fall = np.maximum(fall, own_fall)
    streams = Streams(level, size, fall, floor, half_width, depth * BANK_HEIGHT)
    level, lake, spread = flooded(tree, country, nodes.luck, is_sink, streams, heights)

    curves = valley_curves(nodes, streams, walls, in_rock)
    bends, swing = meanders(nodes, streams, curves, gentle, in_rock)

    is_lake = (lake > 0) & (lake[below] > 0)
    is_main = tree.is_main | is_lake
    described = Links(
        area=size,
        flow=size * geology.typical.runoff * tree.pick(land.astype(F)),
        level=level,
        end_level=level[below],
        half_width=half_width,
        end_half_width=np.where(
            tree.is_main, np.maximum(half_width[below], half_width), half_width
        ),
        depth=depth,
        end_depth=depth[below],
        floor=floor,
        end_floor=np.where(is_main, floor[below], floor),
        lake=lake * is_lake,
        end_lake=lake[below] * is_lake,
        spread=spread,
        end_spread=spread[below] * is_lake,
        sag=np.where(is_main, 0, np.minimum(floor[below] * 2, 1)),
        bends=bends,
        swing=swing * (lake == 0),
        is_spring=tree.is_spring.astype(F),
        luck=nodes.luck("loops"),
        run_south=tree.run[0],
        run_east=tree.run[1],
    )
    stack = np.zeros((len(described) + CURVE_PLANES, ways.size), F)
    stack[:, tree.points] = np.concatenate((described, *curves))
    return window.cut(stack.reshape(-1, *heights.shape), inner)


def _half_width(size: Floats, cell: F) -> Floats:
    """Metres."""
    across = np.sqrt(size) * (cell / 1000)
    least = min(LEAST_HALF_WIDTH, cell * MODEL_BROOK)
    metres: Floats = across * HALF_WIDTH / np.sqrt(1 + across / GREAT_RIVER) + least
    return metres


def _incised(
    geology: Geology, tree: Tree, level: Floats, floor: Floats, downcut: Floats, in_rock: Floats
) -> Floats:
    """The floodplain's heights, from the ground's. Not even rounding makes one climb."""
    cell, power = F(geology.cell(geology.first)), F(_power(geology))
    below, kept, hollow = tree.receiver, 1 - downcut, 1 - SPRING_HOLLOW * power * power * in_rock
    room = floor = floor * (1 + STRAYING * power * power)
    for _ in range(DOWNCUT_STEPS):
        level = level[below] + (level - level[below]) * kept
    level = np.where(tree.is_spring, level[below] + (level - level[below]) * hollow, level)
    for _ in range(GRADING_STEPS):  # a tributary is down on its river's floodplain as it gets there
        beyond = np.maximum(1 - room[below], 0)
        level = np.minimum(level, level[below] + (GENTLE + beyond * beyond * STEEPEST) * cell)
        room = np.maximum(floor, room[below] - 1)
    incised: Floats = np.maximum(level - terrace_height(geology), level * F(0.5))
    return incised
