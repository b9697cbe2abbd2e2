"""Rivers as lines: along their true courses, or from sample to sample of one map."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.features.feature import Feature, Tracing
from terrain.features.names.waters import river_name
from terrain.land.water.reaches import FLOWING, Reaches, main_sources
from terrain.region import Bounds, Region

MOUTHS = ("river", "sea", "lake", "edge")  # by the kind of the last node
SPARE = 1  # row and column of a tracing beyond its bounds
Mask = NDArray[np.bool_]
Sample = tuple[Any, Any, float]  # row, column, height; in a course, they need not be whole


class RiverLine(NamedTuple):
    samples: list[Sample]  # from the source down
    widths: list[float]  # metres, at each sample
    area: float  # square metres, drained at its end
    ends: str  # one of MOUTHS; "edge" is where it leaves this map or tile
    joins: int | None  # the line that it flows into, if it ends in a river


def rivers(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """Each line runs downstream along the bed, with a `widths` entry in metres for each vertex."""
    if not region.world.has_rivers:
        return
    part, south, east = Tracing.of(region, bounds)
    reaches = region.world.waters.reaches(part.grid)
    rows, columns = reaches.samples(part.grid)
    first, last = np.array([(rows[0], columns[0]), (rows[-1], columns[-1])])
    step = (last - first) / (np.array(part.shape) - 1)
    corner = np.array((south[0], east[0]))
    metres = ((south[-1], east[-1]) - corner) / (last - first)
    crosses_seam = (reaches.place + reaches.run != reaches.place[reaches.receiver]).any(axis=1)
    for shift in reaches.shifts(rows, columns):
        start = reaches.place + shift
        end = start + reaches.run
        touches = (np.maximum(start, end) >= first) & (np.minimum(start, end) <= last)
        inside = touches.all(axis=1) & (reaches.mouth == FLOWING)
        for stem in stems(reaches, inside, crosses_seam | ~inside[reaches.receiver]):
            nodes = [*stem, reaches.receiver[stem[-1]]]
            places = (np.vstack((start[stem], end[stem[-1]])) - first) * metres + corner
            line = np.column_stack((places[:, ::-1], reaches.bed[nodes]))
            properties: dict[str, Any] = {
                "widths": (reaches.half_width[nodes] * (2 * reaches.cell)).tolist(),
                "area": float(reaches.share[stem[-1]]) * region.recipe.extent**2,
            }
            within = ((start[stem] >= first) & (start[stem] < last - SPARE * step)).all(axis=1)
            if within.any() and (
                name := river_name(region, reaches, stem[within.nonzero()[0][-1]])
            ):
                properties["name"] = name
            yield Feature("river", "LineString", [line], properties)


def river_lines(region: Region) -> list[RiverLine]:
    """Every vertex is a sample of the map, and none is above the last. Where the samples are too
    far apart to meet a river's bed, the line passes on to the next that does."""
    if not region.world.has_rivers:
        return []
    reaches, extent = region.world.waters.reaches(region.grid), region.recipe.extent
    choices, inside, leaves = _samples_near_nodes(region, reaches)
    receiver, mouth = reaches.receiver.tolist(), reaches.mouth.tolist()
    widths = (reaches.half_width * (2 * reaches.cell)).tolist()

    lines: list[RiverLine] = []
    placed: dict[int, tuple[int, Sample]] = {}  # a node's line and its vertex there
    for nodes in stems(reaches, inside, leaves):
        last = nodes[-1]
        kept: dict[int, Sample] = {}
        ceiling, previous = float("inf"), None
        for node in nodes:
            options = (
                choices[node]
                if mouth[node] == FLOWING
                else sorted(choices[node], key=lambda each: each[2])
            )
            sample = next((each for each in options if each[2] <= ceiling), None)
            if sample is not None and sample != previous:
                kept[node], ceiling, previous = sample, sample[2], sample
        samples, sizes = list(kept.values()), [widths[node] for node in kept]

        end, joins = last, None
        while joins is None and mouth[end] == FLOWING and not leaves[end]:
            end = receiver[end]
            if end in placed and placed[end][1][2] <= ceiling:
                joins, sample = placed[end]
                if sample != previous:
                    samples, sizes = [*samples, sample], [*sizes, widths[last]]
        if len(samples) < 2:
            continue
        placed |= {node: (len(lines), sample) for node, sample in kept.items()}
        ends = "river" if joins is not None else "edge" if leaves[end] else MOUTHS[mouth[end]]
        area = float(reaches.share[nodes[-2:][0]]) * extent**2  # a mouth may gather several rivers
        lines.append(RiverLine(samples, sizes, area, ends, joins))
    return lines


def stems(reaches: Reaches, inside: Mask, leaves: Mask) -> Iterator[list[int]]:
    """The nodes of each line from its source down, main rivers before their tributaries.

    A line follows the largest inflow upstream, for as long as it stays inside.
    """
    stays = inside & ~leaves
    source = main_sources(reaches.receiver, reaches.share * stays)
    flows_on = (reaches.mouth == FLOWING) & ~leaves
    is_last = inside & ~(flows_on & (source[reaches.receiver] == np.arange(source.size)))
    sources, staying = source.tolist(), stays.tolist()
    for last in np.flatnonzero(is_last).tolist():
        nodes = [last]
        while (node := sources[nodes[-1]]) != nodes[-1] and staying[node]:
            nodes.append(node)
        yield nodes[::-1]


def _samples_near_nodes(region: Region, reaches: Reaches) -> tuple[list[list[Sample]], Mask, Mask]:
    """For each node: the four samples around it, nearest first; whether it is on the map; and
    whether the river leaves the map from there."""
    heights, axes = region.heights(), reaches.samples(region.grid)
    first, span = (
        np.array([axis[0] for axis in axes]),
        np.array([axis[-1] - axis[0] for axis in axes]),
    )
    offset = (reaches.place - first) % reaches.period if reaches.period else reaches.place - first
    inside, arrives = (
        ((at >= 0) & (at <= span)).all(axis=1) for at in (offset, offset + reaches.run)
    )

    last = np.array(heights.shape) - 1
    exact = (offset / np.maximum(span, 1e-12) * last).clip(0, last)
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
    around = np.minimum(exact.astype(np.intp), last - 1)[:, None] + corners
    nearest = ((around - exact[:, None]) ** 2).sum(axis=2).argsort(axis=1, kind="stable")
    rows, columns = np.moveaxis(np.take_along_axis(around, nearest[..., None], axis=1), 2, 0)
    triples = zip(rows.tolist(), columns.tolist(), heights[rows, columns].tolist(), strict=True)
    return [list(zip(*each, strict=True)) for each in triples], inside, ~arrives
