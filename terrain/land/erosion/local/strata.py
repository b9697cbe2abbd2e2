"""Level beds of hard and soft rock. Ground is shaped as if its rock were all one. Its heights are
then stretched through each hard bed, into a cliff, and squeezed above that, into a bench."""

from itertools import pairwise

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.stencils import ONE, ZERO, F, blur, smoothstep

# From the sea up: where each bed begins, in reliefs before they are stretched, and its stretch.
# A cliff that is much thinner turns with the grid. With a lower rim, the top would have a shoulder.
Column = tuple[tuple[float, float], ...]

RIM = 0.785
RIM_BEDS = (0.715, 3.6), (RIM, 0.14), (0.86, 0.45)  # the wall, its caprock, and soft beds on top
# Each seed has one of these. They all come to about the same height.
COLUMNS: tuple[Column, ...] = (
    # A gorge with a ledge, a broad bench, and long talus under one great wall.
    ((0, 1.3), (0.13, 3.2), (0.17, 0.9), (0.205, 3.4), (0.245, 0.22), (0.415, 0.55), (0.515, 1.1),
     *RIM_BEDS),
    # A deep slot below a high esplanade.
    ((0, 1.5), (0.11, 3), (0.18, 1.1), (0.225, 3.2), (0.29, 0.16), (0.53, 0.4), (0.59, 0.8),
     *RIM_BEDS),
    # Three even steps.
    ((0, 1.4), (0.1, 3), (0.175, 0.25), (0.3, 0.9), (0.38, 3), (0.435, 0.22), (0.58, 0.85),
     *RIM_BEDS),
    # An inner gorge, a low bench, and two tiers above it.
    ((0, 1.5), (0.11, 3), (0.195, 0.2), (0.37, 0.5), (0.43, 0.9), (0.5, 2.5), (0.55, 0.4),
     (0.63, 0.85), *RIM_BEDS),
)  # fmt: skip

CLIFF_BEDS, BENCH_BEDS = 2, 0.3  # the stretch from which a bed is a cliff, and up to which a bench
GULLIED_TOP, GULLIED_CLIFF = F(0.6), (0.22, 0.9)  # beside talus; at fine levels and coarse ones
GULLIED_BENCH = F(0.15)  # by cells as wide as make bays, which would else leave none of it level
FLUTING = 9  # between those, for each relief across a cell
UNDER_CLIFF, OVER_RIM = 0.55, 0.19  # cells of height in which gullies die out
WIDEST_GULLIES = 0.2, 0.2  # of the relief: a wider cell cuts none in the walls, and in the top
# Gullies would bead a cliff at cells of about this share of the relief, so their ribs fall away.
# Those of cells twice as wide make its bays, and much finer ones its chimneys.
BEADING_CELL = 0.04
SPALLING_REACH = 2  # points
NOTCHING = F(8)  # gully heads that drain through a notch of which half stays
SHEER, JOINTED = F(1.6), F(0.4)  # for each unit of a bed's hardness, and less for each of chance
HEIGHT_STEPS = 256  # for each relief
UNIT = np.ones((), F)


def benches(column: Column) -> list[tuple[float, float]]:
    """Where each one below the rim begins and ends."""
    beds = ((foot, top, stretch) for (foot, stretch), (top, _) in pairwise(column))
    return [(foot, top) for foot, top, stretch in beds if stretch <= BENCH_BEDS and top < RIM]


def stepped(heights: Floats, column: Column, relief: Floats, boldness: Floats) -> Floats:
    return _through_beds(heights, column, relief, boldness, True)


def unstepped(heights: Floats, column: Column, relief: Floats, boldness: Floats) -> Floats:
    return _through_beds(heights, column, relief, boldness, False)


def softness(heights: Floats, column: Column, relief: Floats, cell: float) -> Floats:
    """How freely gullies cut the bed at each height. They rib the slopes and the top, and only
    flute the cliffs, whose line would else be lost. `cell` is in reliefs."""
    feet, stretches = np.array(column, F).T
    feet, is_slope = stepped(feet, column, UNIT, UNIT), stretches < CLIFF_BEDS
    steps = np.arange(2 * HEIGHT_STEPS, dtype=F) / HEIGHT_STEPS
    own, above = (np.searchsorted(feet[1:], steps + F(up)) for up in (0, cell * UNDER_CLIFF))
    fluted = F(np.clip(cell * FLUTING, *GULLIED_CLIFF))
    wall = np.where(is_slope[own] & is_slope[above], F(1), fluted)
    bays = F(np.clip(cell / BEADING_CELL - 1, 0, 1))
    wall *= 1 - (stretches[own] <= BENCH_BEDS) * (bays * (1 - GULLIED_BENCH))
    rim = stepped(np.array(RIM, F), column, UNIT, UNIT)
    top = smoothstep((steps - rim) / F(cell * OVER_RIM) - 1)
    on_wall, on_top = (F(np.clip(2 - 2 * cell / widest, 0, 1)) for widest in WIDEST_GULLIES)
    table = np.maximum(wall * (steps < rim) * on_wall, top * on_top * GULLIED_TOP)
    return blur(table.take((heights * (HEIGHT_STEPS / relief)).astype(np.int32), mode="clip"), 1)


def spalled(
    heights: Floats, soft: Floats, joints: Floats, heads: Floats, free: Floats, cell: float
) -> Floats:
    """Unstepped ground, whose hard beds have shed their ribs where they have few `joints`.

    `heads` is the area that drains through each point, in gully heads. `cell` is in reliefs.
    """
    planes = heights, blur(heights, SPALLING_REACH), soft, joints, heads, free
    share = F(np.clip(min(cell / BEADING_CELL, 4 - 2 * cell / BEADING_CELL), 0, 1))
    return _spalled(share, *(each.ravel() for each in planes)).reshape(heights.shape)


@kernel
def _spalled(
    share: F, heights: Floats, even: Floats, soft: Floats, joints: Floats, heads: Floats,
    free: Floats,
) -> Floats:  # fmt: skip
    left = np.empty_like(heights)
    for i in range(len(heights)):
        sheer = min((ONE - soft[i]) * SHEER, ONE) * min(max(ONE - joints[i] * JOINTED, ZERO), ONE)
        notch = heads[i] / NOTCHING
        fallen = share * sheer * free[i] / (ONE + notch * notch)
        left[i] = heights[i] + (even[i] - heights[i]) * fallen
    return left


def _through_beds(
    heights: Floats, column: Column, relief: Floats, boldness: Floats, is_stepping: bool
) -> Floats:
    result = np.array(heights, order="C")
    if result.size and np.any(boldness):
        rows = np.atleast_2d(result)
        traits = np.empty((2, len(rows) if np.ndim(relief) else 1, rows.shape[1]), F)
        traits[0], traits[1] = relief, boldness
        beds = np.array([(start, stretch - 1) for start, stretch in column], F)
        _stretch(rows, beds, traits, is_stepping)
    return result


@kernel
def _stretch(heights: Floats, beds: Floats, traits: Floats, is_stepping: bool) -> None:
    """In place. `traits` has a single row if all rows are alike."""
    rows, columns = heights.shape
    knees, before = np.empty((len(beds), 2, columns), F), np.empty(columns, F)
    for y in range(rows):
        for x in range(columns * (y < traits.shape[1])):
            plain, raised, below = ZERO, ZERO, ONE
            for bed in range(len(beds)):
                foot, stretch = traits[0, y, x] * beds[bed, 0], traits[1, y, x] * beds[bed, 1] + ONE
                raised += (foot - plain) * below
                knees[bed, 0, x] = foot if is_stepping else raised
                knees[bed, 1, x] = stretch - below if is_stepping else ONE / stretch - ONE / below
                plain, below = foot, stretch
        row = heights[y]
        for x in range(columns):
            before[x] = row[x]
        for bed in range(len(beds)):
            feet, gains = knees[bed, 0], knees[bed, 1]
            for x in range(columns):
                row[x] += max(before[x] - feet[x], ZERO) * gains[x]
