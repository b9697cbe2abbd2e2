"""Level pads, from `flatten` edits."""

from dataclasses import dataclass, replace

import numpy as np

from terrain.compiled import kernel
from terrain.land.curves import quantile
from terrain.land.fitting.channels import RIVERSIDE
from terrain.land.fitting.lines import (
    REACH,
    Array,
    Box,
    chord,
    distances,
    foot,
    norm,
    segments_of,
    shifted,
)
from terrain.land.fitting.site import Patch, Site
from terrain.land.fitting.stencils import distance_from, softened
from terrain.land.fitting.strokes import mark
from terrain.recipe.edits.fitting import Flatten

CELLS_ACROSS = 6  # of the grid on which the ground under a pad is measured
MEASURES = 17  # points each way at which it is
RIVER_CELLS = 64  # across all that it changes, of the grid that says how far a river is
BLEND_PER_METRE = 4.0  # of the deepest cut or fill
LEAST_BLEND, BLEND_PER_SPAN = 8.0, 0.15
WIDEST_BLEND = 120.0  # metres more than the pad's own span


@dataclass(frozen=True, eq=False)
class Pad:
    edit: Flatten
    edges: Array  # a polygon's segments; a circle is one of no length, whose half width is its own
    height: float
    blend: float  # metres from its edge to untouched ground
    box: Box
    channels: Array
    from_river: Patch | None = None  # metres, smoothed

    @property
    def middle(self) -> tuple[float, float]:
        return (self.box.west + self.box.east) / 2, (self.box.north + self.box.south) / 2

    def outside(self, east: Array, south: Array) -> Array:
        """Metres from its edge, and negative inside."""
        east, south = np.broadcast_arrays(east, south)
        beyond = _signed_distance(self.edges, east.flatten(), south.flatten())
        return beyond.reshape(east.shape) - self.edit.radius

    def down_the_skirt(self, outside: Array, east: Array, south: Array) -> Array:
        """From 0 at its edge to 1 on untouched ground. The skirt ends before a river, which it
        would leave in a trench or on a dyke."""
        away = outside / self.blend
        if self.from_river is not None:
            to_river = outside / np.maximum(outside + self.from_river.at(east, south), RIVERSIDE)
            away = np.sqrt(norm(away * away, to_river * to_river))  # a rounded maximum
        return np.minimum(away, 1)

    def moved(self, east: float, south: float) -> "Pad":
        edges, channels = (shifted(each, east, south) for each in (self.edges, self.channels))
        box, from_river = self.box.moved(east, south), self.from_river
        from_river = from_river and from_river.moved(east, south)
        return replace(self, edges=edges, box=box, channels=channels, from_river=from_river)


def pad_reach(edit: Flatten) -> Box:
    """What the pad may change, known without looking at the land."""
    box = Box(*edit.box)
    return box.grown(box.span + WIDEST_BLEND)


def plan_pad(site: Site, edit: Flatten) -> Pad:
    drawn = Box(*edit.box)
    corners = [*edit.polygon, edit.polygon[0]] if edit.at is None else [edit.at, edit.at]
    ring = np.column_stack((corners, np.zeros(len(corners))))
    pad = Pad(edit, segments_of(ring, 0), 0, 0, drawn, ring[:0])

    level = site.level_for(max(site.cell(site.level), drawn.span / CELLS_ACROSS / 2))
    ground = site.land(site.window(level, drawn).grown(2))
    steps = np.arange(MEASURES) / (MEASURES - 1)
    east, south = np.meshgrid(
        drawn.west + steps * (drawn.east - drawn.west),
        drawn.north + steps * (drawn.south - drawn.north),
    )
    within = pad.outside(east, south) <= 0
    under = np.append(ground.at(east[within], south[within]), ground.at(ring[:, 0], ring[:, 1]))

    height = float(quantile(under, 0.5)) if edit.height is None else edit.height
    depth = float(np.abs(under - height).max())
    blend = max(LEAST_BLEND, BLEND_PER_SPAN * drawn.span) + BLEND_PER_METRE * depth
    blend = min(blend, drawn.span + WIDEST_BLEND)
    box = drawn.grown(blend)
    channels = site.river_channels(box.grown(RIVERSIDE))
    pad = replace(pad, height=height, blend=blend, box=box, channels=channels)
    return replace(pad, from_river=_from_river(channels, box)) if len(channels) else pad


def _from_river(channels: Array, box: Box) -> Patch:
    cell = box.span / RIVER_CELLS
    frame = Patch(box.west, box.north, cell, np.zeros((RIVER_CELLS + 1,) * 2, bool))
    table = channels.copy()
    table[:, REACH] = max(cell * 0.7, RIVERSIDE / 2)
    mark(table, frame.east, frame.south, frame.values, True)
    return frame.holding(softened(np.minimum(distance_from(frame.values, cell), box.span), 3))


def outline_of(pad: Pad) -> Array:
    """A closed ring at the pad's height."""
    ring = np.vstack((pad.edges[:, :3], pad.edges[:1, :3]))
    if pad.edit.at is not None:
        circle = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
        for _ in range(4):
            middles = circle[1:] + circle[:-1]
            middles /= distances(middles, np.zeros(2))[:, None]
            circle = np.insert(circle, np.arange(1, len(circle)), middles, axis=0)
        ring = np.column_stack((ring[0, :2] + circle * pad.edit.radius, np.zeros(len(circle))))
    ring[:, 2] = pad.height
    return ring


@kernel
def _signed_distance(edges: Array, east: Array, south: Array) -> Array:
    beyond = np.empty(len(east))
    for point in range(len(east)):
        least, is_inside = np.inf, False
        for edge in range(len(edges)):
            least = min(least, foot(chord(edges, edge), east[point], south[point])[1])
            x, y = edges[edge, 0] - east[point], edges[edge, 1] - south[point]
            end_x, end_y = edges[edge, 3] - east[point], edges[edge, 4] - south[point]
            if (y > 0) != (end_y > 0) and (x * end_y > end_x * y) == (end_y > y):
                is_inside = not is_inside
        beyond[point] = -np.sqrt(least) if is_inside else np.sqrt(least)
    return beyond
