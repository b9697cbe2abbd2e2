"""Where nothing may grow."""

import numpy as np

from terrain.features.squares import stretch
from terrain.land.fitting.lines import HALF, Array, Box, Mask, joined, nearest
from terrain.land.fitting.plots import FACING, LENGTH, WIDTH
from terrain.region import Region

VERGE = 1.0  # metres that stay bare beside each thing built


def is_built_on(region: Region, east: Array, south: Array, margin: float = VERGE) -> Mask:
    """Whether each place is on a road, a street, a pad or a plot, or within `margin` of one."""
    plan, is_built = region.world.plan, np.zeros(len(east), bool)
    if plan is None or not len(east):
        return is_built
    places = np.column_stack((east, south)) / stretch(region)[:2]
    works = plan.works(Box.round(places).grown(margin))

    def within(box: Box) -> np.ndarray:
        return np.flatnonzero(box.grown(margin).holds(*places.T))

    for pad in works.pads:
        near = within(pad.box)
        is_built[near] |= pad.outside(*places[near].T) < margin
    tables = [(road.box, road.segments) for road in works.roads]
    for town in works.towns:
        layout = plan.layout(town)
        tables.append((town.box, joined((layout.paving, _round_plots(layout.plots)))))
    for box, segments in tables:
        near = within(box)
        is_built[near] |= nearest(places[near], segments, margin).clearance < margin
    return is_built


def _round_plots(plots: Array) -> Array:
    """For each, a segment from front to back that is as wide as the plot."""
    table = np.zeros((len(plots), 8))
    along = plots[:, FACING] * plots[:, LENGTH, None] / 2
    table[:, 0:2], table[:, 3:5] = plots[:, :2] + along, plots[:, :2] - along
    table[:, HALF] = plots[:, WIDTH] / 2
    return table
