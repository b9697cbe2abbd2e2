"""The winding course of each link of a stream, and the stream's size along it."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.drainage import hermite
from terrain.land.erosion.local.network import SPRING_TAPER, Links, Network
from terrain.land.erosion.local.stencils import ONE, ZERO, F, sine

LOOPING = F(0.22)  # how far a bend runs back on itself
HALF, TWO = F(0.5), F(2)


class Course(NamedTuple):
    """Each is [link, vertex]."""

    spread: Floats  # how much wider the lake is than the floor
    level: Floats
    depth: Floats
    half_width: Floats
    floor: Floats
    lake: Floats


def courses(network: Network, segments: int) -> tuple[Floats, Floats, Course]:
    """Vertices along each link and along the middle of its floor, as offsets [axis, link, vertex],
    and the stream at each.

    A meander is whole waves, so that it leaves the links' ends where they are. Those with
    fewer segments have some of the same vertices.
    """
    planes = np.empty((4 + len(Course._fields), network.links.area.size, segments + 1), F)
    _trace(network.links, np.array(network.curves, order="C"), planes)
    return planes[:2], planes[2:4], Course(*planes[4:])


@kernel
def _trace(links: Links, curves: Floats, planes: Floats) -> None:
    segments = F(planes.shape[2] - 1)
    for link in range(planes.shape[1]):
        luck, bends, sag = links.luck[link], links.bends[link], links.sag[link]
        level, end_level = links.level[link], links.end_level[link]
        depth, end_depth = links.depth[link], links.end_depth[link]
        widening = links.end_half_width[link] - links.half_width[link]
        south, east, skew = curves[1, 0, link], curves[1, 1, link], luck - HALF
        length = np.sqrt(south * south + east * east)
        widest = links.swing[link] / (length + F(0.2))
        for vertex in range(planes.shape[2]):
            t = F(vertex) / segments
            turns = (t + t * (ONE - t) * skew * F(1.1)) * bends
            swing = widest * (F(0.8) + HALF * sine(t * F(0.8) + luck * F(37)))
            waves = sine(turns) + sine(t * (bends + TWO)) * skew * (bends * F(0.25))
            # Running back a little at each crossing fattens the bends into loops.
            along = t - sine(turns * TWO) * swing * LOOPING
            grown = ONE - links.is_spring[link] * (ONE - t) * SPRING_TAPER
            floor = links.floor[link] * (ONE - t) + links.end_floor[link] * t
            # A stream winds within its floor, which gives way only where a bend presses on it.
            half_width = links.half_width[link] + widening * t
            room, bend = max(floor - half_width, ZERO) * grown, waves * swing * length
            following = ONE - room / np.sqrt(room * room + bend * bend + F(1e-12))
            for axis in range(2):
                curve = curves[:, axis, link]
                place = hermite(curve[0], curve[1], curve[2], curve[3], along)
                aside = (-south if axis else east) * (waves * swing)
                planes[axis, link, vertex] = place + aside
                planes[2 + axis, link, vertex] = place + aside * following

            left = (ONE - t) * (ONE - sag * t * (TWO - t))
            lake = links.lake[link] * (ONE - t) + links.end_lake[link] * t
            course = Course(
                spread=(links.spread[link] * (ONE - t) + links.end_spread[link] * t) * grown,
                level=min(end_level + (level - end_level) * left, level),
                depth=end_depth + (depth - end_depth) * left,
                half_width=half_width * grown,
                floor=floor * grown,
                lake=lake,
            )
            for plane in range(len(course)):
                planes[4 + plane, link, vertex] = course[plane]
