"""A town's streets, which grow from the roads that enter it. Lengths are metres."""

from collections import deque

import numpy as np

from terrain.compiled import inlined, kernel
from terrain.land.fitting.lines import (
    HALF,
    Array,
    Mask,
    at_chainage,
    chainage,
    distances,
    headings,
    joined,
    nearest,
    nearest_point,
    norm,
    segments_of,
    to_the_right,
)
from terrain.land.fitting.site import Draw, Patch
from terrain.land.fitting.towns import Town

STREET_WIDTH, STEP = 4.0, 5.0
BLOCK = 46.0, 92.0  # between the turnings off a main street, and off those; up to a third more
SHORTEST_STREET, LONGEST_STREET = 30.0, 190.0
CROWDED, MEETING = 27.0, 48.0  # a street that comes this near another must meet it within this
LONGEST_BRIDGE, LANDING = 45.0, 6  # of a street; and the steps of dry street that it must lead to
CURL = 0.006  # radians for each metre, at most
Turning = tuple[float, float, float, float, float, int]  # its place, heading, length and order


def bed_of(street: Array) -> Array:
    line = np.zeros((len(street), 3))
    line[:, :2] = street
    return segments_of(line, STREET_WIDTH / 2)


def grow_streets(
    town: Town, free: Patch, passable: Patch, beds: Array, roads: list[Array], draw: Draw
) -> list[Array]:
    """Streets leave the middle where no road does, and then turn off every road and street."""
    middle, streets = town.middle[:2], list[Array]()
    first = draw(2) - 0.5
    if roads:
        road = min(roads, key=lambda line: distances(line, middle).min())
        first = headings(road)[distances(road, middle).argmin()]
    first = first / (norm(*first) + 1e-9)
    ways = [first, -first]
    if town.seat.radius > 1.8 * BLOCK[0]:
        ways += [to_the_right(first), -to_the_right(first)]
    pending = deque[Turning](
        (middle[0], middle[1], east, south, 2.0 * town.seat.radius, 0) for east, south in ways
    )

    for road in roads:
        pending += _turnings(town, road, 0, draw)
    curls, lattice = draw(4096), (free.west, free.north, free.cell)
    while pending:
        *start, length, order = pending.popleft()
        curl = (curls[len(streets) % len(curls)] * 2 - 1) * CURL * min(1, LONGEST_STREET / length)
        bridgeable = (passable if order < 2 else free).values
        line = _open_course(free.values, bridgeable, lattice, tuple(start), length, curl)
        if len(line) * STEP <= SHORTEST_STREET:
            continue
        street = _until_crowded(free.values, lattice, line, beds, *nearest(line, beds, CROWDED))
        if (len(street) - 1) * STEP >= SHORTEST_STREET:
            streets.append(street)
            beds = joined((beds, bed_of(street)))
            pending += _turnings(town, street, order, draw)
    return streets


def _turnings(town: Town, line: Array, order: int, draw: Draw) -> list[Turning]:
    """To both sides, outwards from the town's middle."""
    along, block = chainage(line), BLOCK[order % 2]
    from_start, from_end = distances(line[:: len(line) - 1], town.middle)
    if from_start > from_end:
        line, along = line[::-1], along[-1] - along[::-1]
    luck = draw(int(along[-1] / block) + 1)
    marks = (block * (1 + luck / 3)).cumsum() - (order > 0) * block / 4
    marks = np.minimum(marks[marks < along[-1] + block / 3], along[-1])
    places = at_chainage(np.concatenate((line, headings(line)), axis=1), along, marks)
    is_inside = distances(places, town.middle) < town.seat.radius - SHORTEST_STREET / 2
    return [
        (x, y, -south * side, east * side, LONGEST_STREET * (0.55 + 0.45 * share), order + 1)
        for (x, y, east, south), share, is_kept in zip(
            places.tolist(), luck.tolist(), is_inside.tolist(), strict=False
        )
        if is_kept
        for side in (1, -1)
    ]


@inlined
def _holds(mask: Mask, lattice: tuple[float, ...], line: Array, at: int) -> bool:
    west, north, cell = lattice
    row = nearest_point(line[at, 1], north, cell, mask.shape[0])
    return bool(mask[row, nearest_point(line[at, 0], west, cell, mask.shape[1])])


@kernel
def _open_course(
    free: Mask, bridgeable: Mask, lattice: tuple[float, ...], start: tuple[float, ...],
    length: float, curl: float,
) -> Array:  # fmt: skip
    """From a place and a heading, to where the room ends or a river is too wide to bridge."""
    line, (x, y, east, south) = np.empty((int(length / STEP) + 1, 2)), start
    run_x = run_y = first_x = first_y = 0.0
    for at in range(len(line)):
        across, down = east - south * (at * STEP * curl), south + east * (at * STEP * curl)
        span = np.sqrt(across * across + down * down)
        run_x, run_y = run_x + across / span * STEP, run_y + down / span * STEP
        if at == 0:
            first_x, first_y = run_x, run_y
        line[at, 0], line[at, 1] = x + run_x - first_x, y + run_y - first_y
    count = spanned = landed = 0
    for at in range(len(line)):
        if _holds(free, lattice, line, at):
            landed += 1
            if not spanned or landed == LANDING:
                count, spanned = at + 1, 0
            continue
        is_open = at > 0 and not (spanned and landed) and _holds(bridgeable, lattice, line, at)
        spanned, landed = spanned + 1, 0
        if not is_open or spanned * STEP > LONGEST_BRIDGE:
            break
    return line[:count]


@kernel
def _until_crowded(
    free: Mask, lattice: tuple[float, ...], line: Array, beds: Array, clearance: Array, place: Array
) -> Array:
    """The line up to where it meets the next street, or else to where it comes too near one."""
    count, widest = len(line), 0.0
    for number in range(len(beds)):
        widest = max(widest, beds[number, HALF])
    for first in range(len(line)):
        if clearance[first] < min(0.7 * (first * STEP) - widest, CROWDED):
            count = first
            for at in range(first, min(first + int(MEETING / STEP), len(line))):
                if clearance[at] < STEP / 2:
                    line[at, 0], line[at, 1], count = place[at, 0], place[at, 1], at + 1
                    break
            break
    while count and not _holds(free, lattice, line, count - 1):
        count -= 1
    return line[:count]
