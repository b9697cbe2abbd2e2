"""Rivers as lines in metres. Every vertex is a sample of the map, and none is above the last."""

import json
from typing import NamedTuple

import numpy as np

from terrain.land.water.rivers import FLOWING, main_sources
from terrain.region import Region

MOUTHS = ("river", "sea", "lake", "edge")  # by the kind of the last node
Sample = tuple[int, int, float]  # row, column, height


class RiverLine(NamedTuple):
    samples: list[Sample]  # from the source down
    widths: list[float]  # metres, at each sample
    area: float  # square metres, drained at its end
    ends: str  # one of MOUTHS; "edge" is where it leaves this map or tile
    joins: int | None  # the line that it flows into, if it ends in a river


def river_lines(region: Region) -> list[RiverLine]:
    """Main rivers come before their tributaries. Where the map's samples are too far apart to
    meet a river's bed, the line passes on to the next that does."""
    waters = region.world.waters
    if waters is None or not waters.rivers.below.size:
        return []
    rivers, extent = waters.rivers, region.recipe.extent
    choices, inside, leaves = _samples_near_nodes(region)
    below, mouth = rivers.below.tolist(), rivers.mouth.tolist()
    widths = (rivers.half_width * (2 * extent / waters.canvas.across)).tolist()

    # A line follows the largest inflow upstream, for as long as it stays on the map.
    above = main_sources(
        rivers.below, rivers.share * (np.array(inside) & ~np.array(leaves))
    ).tolist()
    lines: list[RiverLine] = []
    placed: dict[int, tuple[int, Sample]] = {}  # a node's line and its vertex there
    for last, next_node in enumerate(below):
        flows_on = mouth[last] == FLOWING and not leaves[last]
        if not inside[last] or (flows_on and above[next_node] == last):
            continue
        nodes = [last]
        while (node := above[nodes[-1]]) != nodes[-1] and inside[node] and not leaves[node]:
            nodes.append(node)

        kept: dict[int, Sample] = {}
        ceiling, previous = float("inf"), None
        for node in reversed(nodes):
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
            end = below[end]
            if end in placed and placed[end][1][2] <= ceiling:
                joins, sample = placed[end]
                if sample != previous:
                    samples, sizes = [*samples, sample], [*sizes, widths[last]]
        if len(samples) < 2:
            continue
        placed |= {node: (len(lines), sample) for node, sample in kept.items()}
        ends = "river" if joins is not None else "edge" if leaves[end] else MOUTHS[mouth[end]]
        lines.append(
            RiverLine(
                samples,
                sizes,
                float(rivers.share[nodes[min(1, len(nodes) - 1)]]) * extent**2,
                ends,
                joins,
            )
        )
    return lines


def rivers_geojson(region: Region) -> str:
    """x runs east and y north from the home square's north-west corner, as in height.tiff."""
    (east, south), spacing = region.origin, region.spacing
    features = [
        {
            "type": "Feature",
            "id": number,
            "properties": {
                "ends": line.ends,
                "joins": line.joins,
                "area": round(line.area),
                "widths": [round(width, 2) for width in line.widths],
            },
            "geometry": {
                "type": "LineString",
                "coordinates": [
                    [east + column * spacing, 0 - south - row * spacing, round(height, 4)]
                    for row, column, height in line.samples
                ],
            },
        }
        for number, line in enumerate(river_lines(region))
    ]
    return (
        json.dumps({"type": "FeatureCollection", "features": features}, separators=(",", ":"))
        + "\n"
    )


def _samples_near_nodes(region: Region) -> tuple[list[list[Sample]], list[bool], list[bool]]:
    """For each node: the four samples around it, nearest first; whether it is on the map; and
    whether the river leaves the map from there."""
    waters, heights = region.world.waters, region.heights()
    assert waters is not None
    rivers, periods = waters.rivers, np.array(waters.canvas.shape)
    axes = [waters.places(axis, cells) for axis, cells in zip(region.grid, periods, strict=True)]
    first, span = (
        np.array([axis[0] for axis in axes]),
        np.array([axis[-1] - axis[0] for axis in axes]),
    )
    offset = (rivers.place - first) % periods if waters.canvas.wrap else rivers.place - first
    inside, arrives = (
        ((at >= 0) & (at <= span)).all(axis=1) for at in (offset, offset + rivers.run)
    )

    last = np.array(heights.shape) - 1
    exact = (offset / np.maximum(span, 1e-12) * last).clip(0, last)
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
    around = np.minimum(exact.astype(np.intp), last - 1)[:, None] + corners
    nearest = ((around - exact[:, None]) ** 2).sum(axis=2).argsort(axis=1, kind="stable")
    rows, columns = np.moveaxis(np.take_along_axis(around, nearest[..., None], axis=1), 2, 0)
    triples = zip(rows.tolist(), columns.tolist(), heights[rows, columns].tolist(), strict=True)
    return [list(zip(*each, strict=True)) for each in triples], inside.tolist(), (~arrives).tolist()
