"""Rivers as a network of smooth reaches whose beds only ever fall."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep
from terrain.land.water.flow import Drainage

SMOOTHING_PASSES = 5
MEANDER = 1.1  # cells
MEANDER_SLOPE = 0.06  # rise over run; on ground flatter than this, rivers wander
WIDTH = 0.0065  # half a river's width, in sides of the map, if it drained all of the map
PLACE_STEP = 2.0**-20  # places are multiples of this, so that sums of them are exact
FLOWING, SEA, LAKE, EDGE = range(4)


class Rivers(NamedTuple):
    """Nodes, downstream first. Each flowing node begins a reach that ends at the node below it."""

    place: NDArray[np.float64]  # row and column on the lattice
    run: NDArray[np.float64]  # from there to the node below, which on a wrapped map may cross over
    below: NDArray[np.intp]  # a mouth's is itself
    bed: Floats  # metres
    share: Floats  # of the home square, draining through it
    mouth: NDArray[np.intp]  # FLOWING, or what the river ends in
    half_width: Floats  # cells


def trace_rivers(
    canvas: Canvas,
    heights: Floats,
    drainage: Drainage,
    lakes: Floats,
    least_share: float,
    cell: float,
) -> Rivers:
    """`cell` is in metres; a river begins where `least_share` of the map drains through a point."""
    order, receiver, *_, area = drainage
    ground, lake = heights.ravel(), lakes.ravel()
    share = area / np.float32(canvas.across**2)
    flowing = order[(share[order] >= least_share) & (lake[order] == 0) & (receiver[order] != order)]
    mouths = np.setdiff1d(receiver[flowing], flowing)
    points = np.concatenate((mouths, flowing))
    node_at = np.zeros(ground.size, np.int32)
    node_at[points] = np.arange(points.size)
    below = np.concatenate((node_at[mouths], node_at[receiver[flowing]])).astype(np.intp)
    mouth = np.full(points.size, FLOWING)
    mouth[: mouths.size] = np.select([ground[mouths] <= 0, lake[mouths] > 0], [SEA, LAKE], EDGE)

    place = np.stack(np.divmod(points, heights.shape[1]), axis=1).astype(np.float64)
    flat = 1 - smoothstep(
        canvas.softened(canvas.slope(heights), 2).ravel()[points] / np.float32(cell * MEANDER_SLOPE)
    )
    wander = [canvas.noise(way, canvas.across / 4).ravel()[points] for way in ("bends", "loops")]
    place += np.stack(wander, axis=1) * (flat * (mouth == FLOWING) * np.float32(MEANDER))[:, None]
    place = np.rint(_smoothed(canvas, place, below, share[points]) / PLACE_STEP) * PLACE_STEP

    own = np.minimum(share[points], 1)
    # A river grows from nothing at its source.
    half_width = np.sqrt(np.maximum(own - np.float32(0.8 * least_share), 0)) * np.float32(
        WIDTH * canvas.across
    )
    bed = _falling_beds(ground[points], below, np.maximum(lake[points], 0))
    return Rivers(place, _between(canvas, place, place[below]), below, bed, own, mouth, half_width)


def main_sources(below: NDArray[np.intp], share: Floats) -> NDArray[np.intp]:
    """For each node, the largest of those that flow into it; at a source, itself."""
    nodes = np.arange(below.size)
    inflows = nodes[below != nodes]
    ranked = inflows[np.lexsort((-share[inflows], below[inflows]))]
    largest = ranked[np.diff(below[ranked], prepend=-1) != 0]
    nodes[below[largest]] = largest
    return nodes


def _smoothed(
    canvas: Canvas, place: NDArray[np.float64], below: NDArray[np.intp], share: Floats
) -> NDArray[np.float64]:
    above, nodes = main_sources(below, share), np.arange(below.size)
    free = ((above != nodes) & (below != nodes))[:, None] * 0.25
    for _ in range(SMOOTHING_PASSES):
        place = (
            place
            + (_between(canvas, place, place[above]) + _between(canvas, place, place[below])) * free
        )
    return place if canvas.wrap else place.clip(0, np.array(canvas.shape) - 1)


def _between(
    canvas: Canvas, start: NDArray[np.float64], end: NDArray[np.float64]
) -> NDArray[np.float64]:
    run = end - start
    return run - np.rint(run / canvas.shape) * canvas.shape if canvas.wrap else run


def _falling_beds(ground: Floats, below: NDArray[np.intp], water: Floats) -> Floats:
    """Cut through each rise on the way, but never below the lake or sea that the river ends in."""
    beds, bases, lower = ground.tolist(), water.tolist(), below.tolist()
    for node, next_node in enumerate(lower):
        bases[node] = bases[next_node]
    for node in reversed(range(len(beds))):
        if lower[node] != node:
            beds[node] = max(beds[node], bases[node])
            beds[lower[node]] = min(beds[lower[node]], beds[node])
    return np.array(beds, np.float32)
