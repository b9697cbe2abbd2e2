"""Kernels that lay lines on a window: as valleys, as falling beds, and as distances.

`places` are [line, vertex, axis], in the window's rows and columns. They are multiples of a small
power of two, so that a point's distance from a line is the same in any window.
"""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.stencils import ONE, UNREACHED, ZERO, F
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import PLACE_STEP, Places

LANES = 16  # a row of a stamp is padded to whole vectors
TWO = F(2)
BULGE = F(0.81)  # of a V's side: 0 is straight, and 1 is level at the top
FOOT_SLOPE = F(0.3)  # of a U's side, beside its mean slope
CONCAVITY = F(0.35)  # the share of its mean slope that a cone lacks at its toe
SOFTNESS = F(0.4)  # of a half width; with none, each segment would leave a ring in a wide bed
BROAD_LAKE = F(12)  # cells; a broader one counts for less, lest it drag down a higher river's banks
# The planes that `measure_rivers` fills. Distances are in cells, and negative inside.
WEIGHT, LEVEL, DEPTH, BANK, FLOOR, LAKE, SURFACE = range(7)
SPREAD = WEIGHT  # which a course has in its place


def snapped(offsets: Floats) -> Places:
    places: Places = np.rint(offsets * F(1 / PLACE_STEP)).astype(np.float64) * PLACE_STEP
    return places


def placed(
    offsets: Floats, points: tuple[NDArray[np.intp], ...], own: Window, window: Window
) -> Places:
    """From offsets [axis, line, vertex] off some points of one window, to places in a finer one."""
    finer = window.level - own.level
    corner = (own.top << finer) - window.top, (own.left << finer) - window.left
    whole = (np.stack(points) << finer) + np.array(corner)[:, None]
    places = snapped(offsets) * 2**finer + whole[..., None]
    return np.ascontiguousarray(places.transpose(1, 2, 0))


@inlined
def span(start: float, end: float, radius: float, count: int) -> tuple[int, int]:
    first, last = int(np.floor(min(start, end) - radius)), int(np.floor(max(start, end) + radius))
    return min(max(first, 0), count), min(max(last + 2, 0), count)


@inlined
def _padded(left: int, right: int, count: int) -> int:
    return min((right - left + LANES - 1) // LANES * LANES, count - left)


@inlined
def nearest(dy: F, dx: F, down: F, east: F, inverse: F) -> tuple[F, F]:
    """The distance to a segment, and the share of the way along it that is nearest."""
    along = min(max((dy * down + dx * east) * inverse, ZERO), ONE)
    dy, dx = dy - along * down, dx - along * east
    return np.sqrt(dy * dy + dx * dx), along


@kernel
def cut_valleys(
    places: Places,
    beds: Floats,
    forms: Floats,
    rock: Floats,
    resistance: Floats,
    ground: Floats,
    ice: Floats,
) -> None:
    """Lower the ground to valleys that rise from each line's bed to the rock.

    `forms` has, for each line, the floor's half width, the side's width, how far it is a U and
    not a V, and how far it is a canyon. A side meets the rock at twice its width.
    """
    rows, columns = rock.shape
    for line in range(len(places)):
        floor, side, trough, rim = forms[line, 0], forms[line, 1], forms[line, 2], forms[line, 3]
        radius, steepness = floor + TWO * side, ONE / side
        for k in range(places.shape[1] - 1):
            y, x = places[line, k, 0], places[line, k, 1]
            end_y, end_x = places[line, k + 1, 0], places[line, k + 1, 1]
            down, east = F(end_y - y), F(end_x - x)
            inverse = ONE / (down * down + east * east + F(1e-9))
            bed, fall = beds[line, k], beds[line, k + 1] - beds[line, k]
            top, bottom = span(y, end_y, radius, rows)
            left, right = span(x, end_x, radius, columns)
            part, first = F(x - np.floor(x)), np.int32(left - np.floor(x))
            for row in range(top, bottom):
                dy, high, hard = F(row - y), rock[row][left:], resistance[row][left:]
                out, iced = ground[row][left:], ice[row][left:]
                for i in range(_padded(left, right, columns)):
                    distance, along = nearest(
                        dy, F(np.int32(i + first)) - part, down, east, inverse
                    )
                    t = min(max(distance - floor, ZERO) * steepness * hard[i], TWO)
                    wall, shoulder = min(t, ONE), max(t - ONE, ZERO)
                    vee = t * (F(0.5) + (F(0.5) - t * F(0.25)) * BULGE)
                    you = wall * (wall + (ONE - wall) * FOOT_SLOPE) * F(0.6)
                    you += shoulder * (F(0.6) - F(0.2) * shoulder)
                    low = bed + fall * along
                    shape = vee + (you - vee) * trough + (t * F(0.5) - vee) * rim
                    height = low + (high[i] - low) * shape
                    # Python's own min and max would become masked stores, which can be slow.
                    out[i] = np.minimum(out[i], height if t < TWO else high[i])
                    iced[i] = np.maximum(iced[i], trough * (ONE - t))


@kernel
def raise_cones(apexes: Places, heights: Floats, radii: Floats, ground: Floats) -> None:
    for cone in range(len(apexes)):
        y, x, radius = apexes[cone, 0], apexes[cone, 1], radii[cone]
        top, bottom = span(y, y, radius, len(ground))
        left, right = span(x, x, radius, ground.shape[1])
        for row in range(top, bottom):
            for column in range(left, right):
                dy, dx = F(row - y), F(column - x)
                t = min(np.sqrt(dy * dy + dx * dx) / radius, ONE)
                ground[row, column] = max(
                    ground[row, column], heights[cone] * (ONE - t) * (ONE - t * CONCAVITY)
                )


@kernel
def lay_beds(places: Places, beds: Floats, areas: Floats, levels: Floats, area: Floats) -> None:
    """Lower each point that a line passes to the line's lowest height there, and give it the
    line's drained area. The points then form a chain that only falls."""
    for line in range(len(places)):
        for k in range(places.shape[1] - 1):
            y, x = places[line, k, 0], places[line, k, 1]
            down, east = places[line, k + 1, 0] - y, places[line, k + 1, 1] - x
            whole_y, whole_x = np.floor(y), np.floor(x)
            steps = int(max(abs(down), abs(east))) + 1
            for step in range(steps + 1):
                along = step / steps
                row = int(whole_y + np.floor((y - whole_y) + down * along + 0.5))
                column = int(whole_x + np.floor((x - whole_x) + east * along + 0.5))
                if 0 <= row < len(levels) and 0 <= column < levels.shape[1]:
                    height = F(beds[line, k] * (1 - along) + beds[line, k + 1] * along)
                    levels[row, column] = min(levels[row, column], height)
                    area[row, column] = max(area[row, column], areas[line])


@kernel
def measure_rivers(
    places: Places, middles: Places, forms: Floats, reach: F, planes: Floats
) -> None:
    """How far each point is from a channel and from a valley floor, and their heights there.

    A floor lies round the line's `middles`. `forms` is [line, vertex, plane]. Its planes are
    those of a `Course`, with widths in this level's cells. Heights are weighted means over the
    segments within `reach` of their floor or lake, since those of the nearest would jump between
    two bends.
    """
    _, rows, columns = planes.shape
    for line in range(len(places)):
        lowest = forms[line, -1, LEVEL] * F(0.5)  # lest a cascade dig a pool of sea at its foot
        for k in range(places.shape[1] - 1):
            y, x = places[line, k, 0], places[line, k, 1]
            end_y, end_x = places[line, k + 1, 0], places[line, k + 1, 1]
            down, east = F(end_y - y), F(end_x - x)
            inverse = ONE / (down * down + east * east + F(1e-9))
            start, end = forms[line, k], forms[line, k + 1]
            half_width, depth, scouring = end[BANK], start[DEPTH], end[DEPTH] - start[DEPTH]
            level, fall = start[LEVEL], end[LEVEL] - start[LEVEL]
            floor, widening = start[FLOOR], end[FLOOR] - start[FLOOR]
            lake, deepening = start[LAKE], end[LAKE] - start[LAKE]
            spread, end_spread = max(start[SPREAD], ZERO), max(end[SPREAD], ZERO)
            shore, flooding = floor + spread, widening + (end_spread - spread)
            radius = shore + max(flooding, ZERO) + reach
            breadth = max(spread, end_spread) / BROAD_LAKE
            say, softness = half_width / (ONE + breadth * breadth), F(0.25) + half_width * SOFTNESS
            middle, onwards = middles[line, k], middles[line, k + 1]
            top, bottom = span(middle[0], onwards[0], radius, rows)
            left, right = span(middle[1], onwards[1], radius, columns)
            off_y, off_x = F(middle[0] - y), F(middle[1] - x)
            run_y, run_x = F(onwards[0] - middle[0]), F(onwards[1] - middle[1])
            per_run = ONE / (run_y * run_y + run_x * run_x + F(1e-9))
            part, first = F(x - np.floor(x)), np.int32(left - np.floor(x))
            for row in range(top if left < right else bottom, bottom):
                weights, heights = planes[WEIGHT, row][left:], planes[LEVEL, row][left:]
                depths, banks = planes[DEPTH, row][left:], planes[BANK, row][left:]
                dy, floors = F(row - y), planes[FLOOR, row][left:]
                for i in range(_padded(left, right, columns)):
                    dx = F(np.int32(i + first)) - part
                    distance, along = nearest(dy, dx, down, east, inverse)
                    # Held at its ends' heights, each segment of a steep stream would leave a rib.
                    onward = min(max((dy * down + dx * east) * inverse, -ONE), TWO)
                    across, abreast = nearest(dy - off_y, dx - off_x, run_y, run_x, per_run)
                    edge = shore + flooding * abreast
                    near = max(edge + reach - across, ZERO)
                    near /= (edge + reach) * (max(distance - half_width, ZERO) + softness)
                    weight = (near * near) * (near * near) * say
                    weights[i] += weight
                    heights[i] += weight * max(level + fall * onward, lowest)
                    depths[i] += weight * (depth + scouring * along)
                    banks[i] = min(banks[i], distance - half_width if near > 0 else UNREACHED)
                    beyond = across - (floor + widening * abreast)
                    floors[i] = min(floors[i], beyond if near > 0 else reach)
                if lake == 0 and deepening == 0:  # spares masked stores, which some CPUs do slowly
                    continue
                near_shore, far_shore = floor + start[SPREAD], end[FLOOR] + end[SPREAD]
                lakes, surfaces = planes[LAKE, row][left:], planes[SURFACE, row][left:]
                for i in range(_padded(left, right, columns)):
                    dx = F(np.int32(i + first)) - part
                    distance, along = nearest(dy, dx, down, east, inverse)
                    edge = near_shore + (far_shore - near_shore) * along
                    water = (lake + deepening * along) * (ONE - distance / edge)
                    surfaces[i] = level if water > lakes[i] else surfaces[i]
                    lakes[i] = max(lakes[i], water)
