"""The plots beside a town's streets, and the house on each. Lengths are metres."""

import numpy as np

from terrain.compiled import inlined, kernel
from terrain.land.fitting.lines import (
    Array,
    Mask,
    at_chainage,
    chainage,
    distances,
    headings,
    to_the_right,
)
from terrain.land.fitting.site import Draw, Patch
from terrain.land.fitting.towns import Town

CELL = 1.25  # of the grid on which land is claimed
FRONTAGE, DEPTH = (8.0, 17.0), (13.0, 21.0)  # of a plot in the middle of a town, and at its edge
VERGE, PACE = 1.5 * CELL + 0.3, 1.6  # from a street to its plots; between the places tried for one
DEEPEST_SETBACK = 0.45  # of the land that a house leaves free
# The columns of a table of plots. A plot faces its street.
X, Y, Z, FACING_X, FACING_Y, WIDTH, LENGTH, HOUSE_WIDTH, HOUSE_LENGTH, STOREYS, LUCK = range(11)
COLUMNS, FACING = 11, slice(FACING_X, FACING_Y + 1)


def setbacks(plots: Array) -> Array:
    """From the front of each plot to its house."""
    spare: Array = plots[:, LENGTH] - plots[:, HOUSE_LENGTH]
    return spare * DEEPEST_SETBACK * plots[:, LUCK] * plots[:, LUCK] / plots[:, STOREYS]


def rectangles(plots: Array, *, houses: bool) -> tuple[Array, Array]:
    """The middle of each plot or of its house, and its width and length."""
    if not houses:
        return plots[:, :2], plots[:, [WIDTH, LENGTH]]
    forward = (plots[:, LENGTH] - plots[:, HOUSE_LENGTH]) / 2 - setbacks(plots)
    return plots[:, :2] + plots[:, FACING] * forward[:, None], plots[:, [HOUSE_WIDTH, HOUSE_LENGTH]]


def corners(plots: Array) -> Array:
    """[plot, corner, east or south]. The first two are on the street."""
    across = to_the_right(plots[:, FACING]) * plots[:, WIDTH, None] / 2
    along = plots[:, FACING] * plots[:, LENGTH, None] / 2
    turns = ((1, 1), (1, -1), (-1, -1), (-1, 1))
    return np.stack([plots[:, :2] + along * a + across * b for a, b in turns], axis=1)


def claim_frontage(town: Town, free: Patch, line: Array, width: float, draw: Draw) -> Array:
    """The plots beside a line, which take their land from what is free. They are narrow in the
    middle of a town, and broad at its edge."""
    along, radius = chainage(line), town.seat.radius
    urban = min(radius / 220, 1)
    rural = 1 - urban * (1 - np.minimum(distances(line, town.middle) / radius, 1))
    frontage = FRONTAGE[0] + (FRONTAGE[1] - FRONTAGE[0]) * rural * rural * (0.55 + 0.45 * urban)
    marks = np.arange(int(along[-1] / PACE) + 1) * PACE
    places = at_chainage(np.column_stack((line, headings(line), rural, frontage)), along, marks)
    luck = draw(10 * len(places)).reshape(5, -1)
    return _claimed(free.values, free.west, free.north, places, width / 2 + VERGE, luck)


@kernel
def _claimed(
    free: Mask, west: float, north: float, places: Array, offset: float, luck: Array
) -> Array:
    """Each place is tried in turn, down the right side and then the left."""
    plots, count = np.zeros((2 * len(places), COLUMNS)), 0
    for number in range(len(plots)):
        place, plot = places[number % len(places)], plots[count]
        side, rural = 1.0 if number < len(places) else -1.0, place[4]
        east, south = -place[3] * side, place[2] * side
        span = max(np.sqrt(east * east + south * south), 1e-9)
        east, south = east / span, south / span
        plot[WIDTH], plot[FACING_X], plot[FACING_Y] = place[5], -east, -south
        plot[LENGTH] = (DEPTH[0] + (DEPTH[1] - DEPTH[0]) * rural) * (0.8 + 0.2 * luck[0, number])
        away = offset + plot[LENGTH] / 2
        plot[X], plot[Y] = place[0] + east * away, place[1] + south * away
        plot[HOUSE_WIDTH] = min(place[5], 7.5 + 5 * luck[1, number])
        plot[HOUSE_LENGTH] = 5.5 + 2 * luck[2, number] + 5 * (1 - rural)
        floors = np.floor(2.4 * (1 - rural) + 0.9 * luck[3, number] + 0.25)
        plot[STOREYS], plot[LUCK] = 1 + min(max(floors, 0), 2), luck[4, number]
        for _ in range(2):  # the second time, with hardly any garden
            if _takes_land(free, west, north, plot):
                count += 1
                break
            shorter = plot[LENGTH] - plot[HOUSE_LENGTH] - 1
            plot[X] += plot[FACING_X] * shorter / 2
            plot[Y] += plot[FACING_Y] * shorter / 2
            plot[LENGTH] -= shorter
    return plots[:count]


@inlined
def _takes_land(free: Mask, west: float, north: float, plot: Array) -> bool:
    """Only if all of it is free."""
    x, y, pad = (plot[X] - west) / CELL, (plot[Y] - north) / CELL, CELL * 0.71
    across, along = (plot[WIDTH] / 2 + pad) / CELL, (plot[LENGTH] / 2 + pad) / CELL
    far, east, south = across + along, plot[FACING_X], plot[FACING_Y]
    if min(x, y) - far <= -1 or y + far + 1 >= free.shape[0] or x + far + 1 >= free.shape[1]:
        return False
    if not free[int(y), int(x)]:
        return False
    tall, wide = along * abs(south) + across * abs(east), along * abs(east) + across * abs(south)
    for is_claiming in (False, True):
        for i in range(int(y - tall), int(y + tall) + 2):
            for j in range(int(x - wide), int(x + wide) + 2):
                if free[i, j] == is_claiming:
                    ahead, aside = (
                        (j - x) * east + (i - y) * south,
                        (i - y) * east - (j - x) * south,
                    )
                    if abs(ahead) <= along and abs(aside) <= across:
                        if not is_claiming:
                            return False
                        free[i, j] = False
    return True
