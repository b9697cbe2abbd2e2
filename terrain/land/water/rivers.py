"""Traces a lattice's drainage into smooth reaches whose beds only ever fall."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep
from terrain.land.water.flow import Drainage, Points, carry_greatest
from terrain.land.water.reaches import (
    EDGE,
    FLOWING,
    LAKE,
    PLACE_STEP,
    RIVER_DEPTH,
    SEA,
    Nodes,
    Places,
    Reaches,
    main_sources,
)

SMOOTHING_PASSES = 5
MEANDER = 1.1  # cells
MEANDER_SLOPE = 0.06  # rise over run; on ground flatter than this, rivers wander
WIDTH = 0.0065  # half a river's width, in sides of the map, if it drained all of the map
SOURCE_TAPER = 0.8  # of the area at a source, which adds no width: rivers grow from nothing
CELLS_PER_BEND = 4  # between independent shifts of a river's course
SLOPE_BLURS = 2  # so that one bump does not straighten a meander


def trace_rivers(
    canvas: Canvas,
    heights: Floats,
    drainage: Drainage,
    lakes: Floats,
    least_share: float,
    level: int,
    cell: float,
    drawn: Floats | None = None,
) -> Reaches:
    """A river begins where `least_share` of the map drains through a point, or where one is
    `drawn`. Those widths and `cell` are in metres."""
    order, downhill, *_, area = drainage
    ground, lake = heights.ravel(), lakes.ravel()
    share = area / np.float32(canvas.across**2)
    least = np.zeros_like(share)
    if drawn is not None:
        least = carry_greatest(drawn.ravel() / np.float32(2 * cell), order, downhill)
    streams = order[((share >= least_share) | (least > 0))[order] & (downhill[order] != order)]

    def reaches_of(points: Nodes, receiver: Nodes, place: Places) -> Reaches:
        ends = np.select([ground[points] <= 0, lake[points] > 0], [SEA, LAKE], EDGE)
        place = np.rint(_smoothed(canvas, place, receiver, share[points]) / PLACE_STEP) * PLACE_STEP
        own = np.minimum(share[points], 1)
        half_width = np.sqrt(np.maximum(own - np.float32(SOURCE_TAPER * least_share), 0))
        half_width = np.maximum(half_width * np.float32(WIDTH * canvas.across), least[points])
        return Reaches(
            level=level,
            cell=cell,
            origin=(0, 0),
            period=canvas.shape if canvas.wrap else None,
            place=place,
            run=_between(canvas, place, place[receiver]),
            receiver=receiver,
            mouth=np.where(receiver == np.arange(points.size), ends, FLOWING),
            half_width=half_width,
            bed=_falling_beds(ground[points], receiver, np.maximum(lake[points], 0)),
            depth=half_width * np.float32(2 * RIVER_DEPTH * cell),
            share=own,
        )

    points, receiver, place = _tree(canvas, streams[lake[streams] == 0], downhill)
    flat = 1 - smoothstep(
        canvas.softened(canvas.slope(heights), SLOPE_BLURS).ravel()[points]
        / np.float32(cell * MEANDER_SLOPE)
    )
    wander = [
        canvas.noise(way, canvas.across / CELLS_PER_BEND).ravel()[points]
        for way in ("bends", "loops")
    ]
    is_flowing = receiver != np.arange(points.size)
    place += np.stack(wander, axis=1) * (flat * is_flowing * np.float32(MEANDER))[:, None]
    rivers = reaches_of(points, receiver, place)

    in_lakes, receiver, place = _tree(canvas, streams[lake[streams] > 0], downhill)
    # A crossing ends where its outlet begins, wherever that has wandered to.
    _, shared, nodes = np.intersect1d(in_lakes, points, assume_unique=True, return_indices=True)
    place[shared] = rivers.place[nodes]
    return rivers._replace(crossings=reaches_of(in_lakes, receiver, place))


def _tree(canvas: Canvas, flowing: Points, downhill: Points) -> tuple[Nodes, Nodes, Places]:
    """The lattice point, receiver and place of each node: the mouths, and then `flowing`."""
    mouths = np.setdiff1d(downhill[flowing], flowing)
    points = np.concatenate((mouths, flowing)).astype(np.intp)
    node_at = np.zeros(downhill.size, np.int32)
    node_at[points] = np.arange(points.size)
    receiver = np.concatenate((node_at[mouths], node_at[downhill[flowing]])).astype(np.intp)
    return points, receiver, np.stack(np.divmod(points, canvas.shape[1]), axis=1).astype(np.float64)


def _smoothed(canvas: Canvas, place: Places, receiver: Nodes, share: Floats) -> Places:
    source, nodes = main_sources(receiver, share), np.arange(receiver.size)
    free = ((source != nodes) & (receiver != nodes))[:, None] * 0.25
    for _ in range(SMOOTHING_PASSES):
        place = (
            place
            + (_between(canvas, place, place[source]) + _between(canvas, place, place[receiver]))
            * free
        )
    return place if canvas.wrap else place.clip(0, np.array(canvas.shape) - 1)


def _between(canvas: Canvas, start: Places, end: Places) -> Places:
    run = end - start
    return run - np.rint(run / canvas.shape) * canvas.shape if canvas.wrap else run


def _falling_beds(ground: Floats, receiver: Nodes, water: Floats) -> Floats:
    """Cut through each rise on the way, but never below the lake or sea that the river ends in."""
    beds, bases, lower = ground.tolist(), water.tolist(), receiver.tolist()
    for node, next_node in enumerate(lower):
        bases[node] = bases[next_node]
    for node in reversed(range(len(beds))):
        if lower[node] != node:
            beds[node] = max(beds[node], bases[node])
            beds[lower[node]] = min(beds[lower[node]], beds[node])
    return np.array(beds, np.float32)
