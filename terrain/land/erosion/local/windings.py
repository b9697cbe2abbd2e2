"""A stream's plan: how wide its valley's floor is, and how the valley and the channel wind.

Lengths are in cells of the first level. `walls` is the steepness of a valley's sides, beside that
which confines a stream.
"""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.erosion.local.drainage import Curves, Tree
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.lakes import Streams
from terrain.land.erosion.local.stencils import F
from terrain.land.quadtree.window import Window

SILTING = F(0.13)  # the slope of a stream with a quarter of the widest floodplain
OUTWASH = F(0.57)  # in a trough, a floodplain is this much wider, and lies this much steeper
FLOODPLAIN, NARROWEST_FLOOR, WIDEST_FLOOR = F(15), F(1.3), F(1.7)  # half widths; the last is cells
NARROWS = F(0.7)  # the share of its floor that a valley keeps where it is most pinched
# Ice leaves a chain of basins, between bars of rock on which a floor loses this share of its width.
RIEGELS, BASIN_BLURS, BASINS = F(0.95), 16, F(0.25)  # at 0.5, half of a trough is basin
GORGE, CONFINING = F(0.92), F(0.55)  # the share lost between walls of this much of the talus slope
OPENINGS = F(0.4)  # chance's part in that, so that narrows and flats alternate
EMBAYING = F(0.8)  # the share of a floor that reaches a link further up each gentle stream
EMBAYING_STEPS = 3
JITTER, FAN_JITTER = F(1), F(0.82)  # the second is a share; more would trench a fan
WINDING, WIDEST_SWING = F(1.14), F(0.9)  # of a great river, from link to link
SPURS = F(0.17)  # even a small stream swings this far, round the spurs that interlock beside it
INGROWN, HALF_INGROWN = F(1.1), F(40)  # more between steep walls; and cells drained for half of it
GOOSENECKS, WIDER_SWING = F(1), F(0.3)  # so much more of that in level beds, and of its reach
PLANED_SPURS = F(0.5)  # the share of that which ice takes away
MEANDER_LENGTH, MOST_BENDS = F(26), 5  # half widths for each wave, and waves for each link
STRAIGHT_WASH = F(0.8)  # a wave is this many times longer again in loose gravel
FULLEST_BEND = F(0.3)  # of a wave's length


class Setting(NamedTuple):
    geology: Geology
    window: Window
    country: Traits
    tree: Tree

    def luck(self, stream: str) -> Floats:
        """For each node, from 0 to 1."""
        return self.tree.pick(self.geology.chance(stream).uniform(self.window))

    def noise(self, stream: str, blurs: int) -> Floats:
        return self.tree.pick(self.geology.noise(stream, self.window, blurs))


def floor_widths(
    nodes: Setting, half_width: Floats, fall: Floats, walls: Floats
) -> tuple[Floats, Floats]:
    """Half widths, and how gently each stream falls, from 0 to 1."""
    geology, _, country, tree = nodes
    outwash, below = 1 + tree.pick(country.trough) * OUTWASH, tree.receiver
    gentle = SILTING / (SILTING + fall / outwash)
    floor = gentle * gentle * tree.pick(country.floodplain) * outwash * FLOODPLAIN + NARROWEST_FLOOR
    floor = np.minimum(half_width * floor, WIDEST_FLOOR)
    floor *= NARROWS + (1 - NARROWS) * smoothstep(nodes.noise("floors", 3) * F(0.45) + F(0.4))
    if geology.typical.trough:
        basin = smoothstep(nodes.noise("riegels", BASIN_BLURS) * F(0.7) + BASINS)
        floor *= 1 - (1 - basin) * tree.pick(country.trough * country.trough) * RIEGELS
    floor *= 1 - smoothstep(walls * 2 - 1 + nodes.noise("gorges", 3) * OPENINGS) * GORGE
    floor = np.maximum((floor[below] + floor[tree.source] + floor * 2) * F(0.25), half_width)
    for _ in range(EMBAYING_STEPS):
        floor = np.maximum(floor, floor[below] * EMBAYING * smoothstep(gentle * 2 - F(0.5)))
    return floor, gentle


def valley_curves(nodes: Setting, streams: Streams, walls: Floats, in_rock: Floats) -> Curves:
    """A great river swings from link to link, and so does any stream that is deep in a valley."""
    _, _, country, tree = nodes
    winding = nodes.noise("meanders", 1) - nodes.noise("meanders", 2) * F(0.9)
    ingrown = streams.size / (streams.size + HALF_INGROWN) * smoothstep(walls * 2 - F(0.3))
    ingrown *= tree.pick(1 - country.trough * PLANED_SPURS + country.strata * GOOSENECKS)
    spurs = in_rock * tree.pick(country.footing) * (SPURS + ingrown * INGROWN)
    widest = np.minimum(
        streams.floor + streams.half_width * 2 + spurs,
        WIDEST_SWING + tree.pick(country.strata) * WIDER_SWING,
    )
    jitter = (np.stack((nodes.luck("south"), nodes.luck("east"))) - F(0.5)) * JITTER
    jitter *= in_rock + (1 - in_rock) * FAN_JITTER
    return tree.curves(jitter, soft_clip(winding * WINDING, 1) * widest, fork=True)


def meanders(
    nodes: Setting, streams: Streams, curves: Curves, gentle: Floats, in_rock: Floats
) -> tuple[Floats, Floats]:
    """The whole waves within each link, and how far they reach to each side."""
    length = np.sqrt(curves.chord[0] * curves.chord[0] + curves.chord[1] * curves.chord[1])
    waves = length / (streams.half_width * MEANDER_LENGTH) / (1 + (1 - in_rock) * STRAIGHT_WASH)
    bends = np.rint(waves * (nodes.luck("bends") + F(0.5))).clip(1, MOST_BENDS)
    room = streams.floor * F(0.7) + streams.half_width * 3
    swing = np.minimum(room, length / bends * FULLEST_BEND) * smoothstep(waves * 2 - F(0.5))
    swing *= (nodes.luck("swings") + gentle * F(0.7) + F(0.1)) * F(0.55)
    return bends, swing
