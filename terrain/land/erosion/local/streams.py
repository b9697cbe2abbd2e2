"""The streams and lakes. They are fixed at one level, so that every size has the same ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.drainage import (
    CURVE_PLANES,
    CURVE_REACH,
    Curves,
    Tree,
    basin_size,
    links,
    upstream,
)
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.stencils import F, sine
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import Nodes

# Lengths are in cells of the network's level, unless they are said to be metres.
UPSTREAM_STEPS = 16  # a stream this long is always one, however little it drains
LARGEST_BASIN = 110  # cells that it then counts as draining
LAKE_STEPS = 9
SEA_STEPS = 2  # a channel is cut this far out, so that no later detail closes its mouth
GRADING_STEPS = 3
MARGIN = 1 + UPSTREAM_STEPS + SEA_STEPS + 2 * LAKE_STEPS + CURVE_REACH + GRADING_STEPS + 2
REACH = 8  # from a link's own point to the far edge of its valley floor or lake
FEWEST_CELLS, FEWEST_HILLSLOPES = 6, 24  # drain to a stream's source; the second are squares
HALF_WIDTH, LEAST_HALF_WIDTH = F(2.8), F(0.5)  # metres; the first is for a square kilometre
GREAT_RIVER = F(20)  # kilometres across its basin, past which a river widens more slowly
CHANNEL_DEPTH = F(0.7)  # metres, times the root of the half width
TERRACE = F(3)  # metres by which a river has cut into its valley's old floor
DOWNCUT = F(0.8)  # of a link's fall; without it, gullies beside a steep stream would outcut it
GENTLE = F(0.03)  # the slope of a stream with a quarter of the widest floodplain
FLOODPLAIN, WIDEST_FLOOR = F(16), F(2)  # in half widths of the channel, and in cells
MEANDER_LENGTH, MOST_BENDS = F(26), 5  # half widths for each wave, and waves for each link
FALL_CELLS = F(4.5)  # the usual length of the four links over which a stream's slope is taken
NARROWEST_FLOOR = F(1.3)  # half widths
STEEPEST_STREAM = F(3)
TERRACE_SHARE = F(1 / 150)  # of the relief, which a terrace is never higher than
WINDING, WIDEST_SWING = F(1.6), F(0.9)
LOOPING, SPRING_TAPER = F(0.22), F(0.9)
JITTER = F(1.1)
LAKE_CHANCE = F(0.08)  # for each link of a gentle river, in a country of lakes
LAKE_HEAD = F(0.012)  # of the relief: how far a lake floods up its valley
LAKE_WIDTH, LAKE_RIVER, LAKE_SLOPE = F(2.8), 40, 0.04  # at most, and what a lake's river must be


class Links(NamedTuple):
    """For each stretch of a stream from one point to the next."""

    area: Floats  # cells drained
    flow: Floats  # the same, but less in dry country, and 0 at sea
    level: Floats  # metres: the height of the water and its floodplain
    end_level: Floats
    half_width: Floats
    depth: Floats  # metres
    floor: Floats  # the half width of the valley's floor
    end_floor: Floats
    lake: Floats  # metres deep
    end_lake: Floats
    spread: Floats  # how far the lake reaches past the floor, for each metre of its depth
    sag: Floats  # how much of its fall a tributary makes early, before it reaches the main floor
    bends: Floats
    swing: Floats
    is_spring: Floats
    luck: Floats
    run_south: Floats
    run_east: Floats


class Course(NamedTuple):
    """Each is [link, vertex]."""

    spread: Floats  # how much wider the lake is than the floor
    level: Floats
    depth: Floats
    half_width: Floats
    floor: Floats
    lake: Floats


FLOW = Links._fields.index("flow")


class Network(NamedTuple):
    """The links that begin in a window."""

    points: tuple[NDArray[np.intp], ...]
    links: Links
    curves: Curves

    @classmethod
    def of(cls, blocks: Blocks, window: Window) -> "Network":
        stack = blocks.read(window)
        rows, columns = np.nonzero(stack[0])
        nodes = stack[:, rows, columns]
        return cls((rows, columns), Links(*nodes[:-CURVE_PLANES]), Curves.of(nodes))

    def only(self, chosen: Nodes) -> "Network":
        rows, columns = self.points
        links, curves = (
            (each[chosen] for each in self.links),
            (each[:, chosen] for each in self.curves),
        )
        return Network((rows[chosen], columns[chosen]), Links(*links), Curves(*curves))

    def receivers(self, window: Window) -> Nodes:
        """The link that each flows into; itself, if there is none in the window."""
        (rows, columns), own = self.points, np.arange(self.links.area.size)
        link_at = np.full((window.rows + 2, window.columns + 2), -1)
        link_at[rows + 1, columns + 1] = own
        south, east = (run.astype(np.intp) for run in (self.links.run_south, self.links.run_east))
        below = link_at[rows + 1 + south, columns + 1 + east]
        return np.where(below < 0, own, below)

    def courses(self, segments: int) -> tuple[Floats, Course]:
        """Vertices along each link, as offsets [axis, link, vertex], and the stream at each.

        A meander is whole waves, so that it leaves the links' ends where they are. Those with
        fewer segments have some of the same vertices.
        """
        links, chord = Links(*(each[:, None] for each in self.links)), self.curves.chord
        t, skew = np.arange(segments + 1, dtype=F) / segments, links.luck - F(0.5)
        turns = (t + t * (1 - t) * skew * F(1.1)) * links.bends
        length = np.sqrt(chord[0] * chord[0] + chord[1] * chord[1])[:, None] + F(0.2)
        swing = links.swing / length * (F(0.8) + F(0.5) * sine(t * F(0.8) + links.luck * 37))
        # Running back a little at each crossing fattens the bends into loops.
        along = t - sine(turns * 2) * swing * LOOPING
        waves = sine(turns) + sine(t * (links.bends + 2)) * skew
        aside = np.stack((chord[1], -chord[0]))[..., None] * (waves * swing)

        left = (1 - t) * (1 - links.sag * t * (2 - t))
        grown = 1 - links.is_spring * (1 - t) * SPRING_TAPER
        lake = links.lake * (1 - t) + links.end_lake * t
        course = Course(
            spread=lake * links.spread,
            level=np.minimum(links.end_level + (links.level - links.end_level) * left, links.level),
            depth=links.depth * grown,
            half_width=links.half_width * grown,
            floor=(links.floor * (1 - t) + links.end_floor * t) * grown,
            lake=lake,
        )
        return self.curves.at(along) + aside, course


def fewest_cells(geology: Geology) -> float:
    """That drain to a stream's source."""
    hillslope = float(geology.typical.hillslope) / geology.cell(geology.first)
    return min(max(FEWEST_CELLS, FEWEST_HILLSLOPES * hillslope * hillslope), LARGEST_BASIN)


def find_streams(geology: Geology, ground: Callable[[Window], Floats], inner: Window) -> Floats:
    """The planes of `Links`, and then of `Curves`."""
    window = inner.grown(MARGIN)
    (heights, _, _, trunks), country = ground(window), Traits(geology, window)
    cell, land = F(geology.cell(window.level)), heights > 0
    ways, receiver = links(heights)
    found = upstream(receiver, land, trunks, UPSTREAM_STEPS)
    own = basin_size(found, UPSTREAM_STEPS, LARGEST_BASIN)
    # A trunk's area counts only once the stream is too long to be measured here.
    size = np.maximum(own, found.greatest * (own / F(LARGEST_BASIN)) ** 2)
    size = np.maximum(size, geology.drawn_rivers(window))
    is_stream = (land & (size >= fewest_cells(geology))).ravel()
    for _ in range(SEA_STEPS):
        is_stream[receiver[is_stream]] = True
    tree = Tree.of(is_stream, ways, receiver, size)
    below, size = tree.receiver, tree.pick(size)

    def luck(stream: str) -> Floats:
        return tree.pick(geology.chance(stream).uniform(window))

    across = np.sqrt(size) * (cell / 1000)
    metres = across * HALF_WIDTH / np.sqrt(1 + across / GREAT_RIVER) + LEAST_HALF_WIDTH
    half_width, depth = np.minimum(metres / cell, F(0.5)), np.sqrt(metres) * CHANNEL_DEPTH
    level = np.maximum(tree.pick(heights), 0)
    fall = (level[tree.source] - level[below[below[below]]]) / (cell * FALL_CELLS)
    gentle = GENTLE / (GENTLE + fall)
    floor = gentle * gentle * tree.pick(country.floodplain) * FLOODPLAIN
    floor = np.minimum(half_width * (floor + NARROWEST_FLOOR), WIDEST_FLOOR)
    floor *= smoothstep(tree.pick(geology.noise("floors", window, 2)) * F(0.3) + F(0.55)) * F(
        0.8
    ) + F(0.2)
    floor = np.maximum((floor[below] + floor[tree.source] + floor * 2) * F(0.25), half_width)
    is_spring = tree.source == np.arange(size.size)
    level = _graded(
        below,
        level + (level[below] - level) * np.where(is_spring, DOWNCUT / 2, DOWNCUT),
        floor,
        cell,
    )
    cut = min(TERRACE, geology.typical.relief * TERRACE_SHARE)
    level = level * ((level + cut) / (level + cut + cut))

    is_sink = (receiver[tree.points] == tree.points) & (level > 0)
    suits = (
        (size > LAKE_RIVER) & (fall < LAKE_SLOPE) & (level > tree.pick(country.relief) * F(0.006))
    )
    is_dam = suits & (luck("lakes") < tree.pick(country.lakes) * LAKE_CHANCE)
    head = tree.pick(country.relief) * LAKE_HEAD * (F(0.4) + luck("lake depths"))
    level, fullness = _flooded(below, level, is_dam, is_sink, head)
    girth = size / (size + 150)
    deepest = np.minimum(head * girth + 1, level * F(0.7)) + F(1e-3)
    lake = fullness * deepest

    # A great river swings from link to link, and a small one several times within each.
    winding = tree.pick(
        geology.noise("meanders", window, 1) - geology.noise("meanders", window, 2) * F(0.9)
    )
    winding = (
        soft_clip(winding * WINDING, 1)
        * np.minimum(floor + half_width * 2, WIDEST_SWING)
        * (lake == 0)
    )
    curves = tree.curves((np.stack((luck("south"), luck("east"))) - F(0.5)) * JITTER, winding)
    length = np.sqrt(curves.chord[0] * curves.chord[0] + curves.chord[1] * curves.chord[1])
    bends = length / (half_width * MEANDER_LENGTH) * (luck("bends") + F(0.5))
    bends = np.rint(bends).clip(1, MOST_BENDS)
    swing = np.minimum(floor * F(0.7) + half_width * 2, length / bends * F(0.3))
    swing *= (
        smoothstep(length / (half_width * 12) - F(0.5))
        * (lake == 0)
        * (luck("swings") * F(0.6) + gentle * F(0.5))
    )
    is_main = tree.is_main | (lake > 0)
    described = Links(
        area=size,
        flow=size * geology.typical.runoff * (tree.pick(heights) > 0),
        level=level,
        end_level=level[below],
        half_width=half_width,
        depth=depth,
        floor=floor,
        end_floor=np.where(is_main, floor[below], floor),
        lake=lake,
        end_lake=np.where(is_main, lake[below], 0),
        spread=girth * LAKE_WIDTH / np.maximum(deepest, lake[below]),
        sag=np.where(is_main, 0, np.minimum(floor[below] * 2, 1)),
        bends=bends,
        swing=swing,
        is_spring=is_spring.astype(F),
        luck=luck("loops"),
        run_south=tree.run[0],
        run_east=tree.run[1],
    )
    stack = np.zeros((len(described) + CURVE_PLANES, ways.size), F)
    stack[:, tree.points] = np.concatenate((described, *curves))
    return window.cut(stack.reshape(-1, *heights.shape), inner)


def _graded(receiver: Nodes, level: Floats, floor: Floats, cell: F) -> Floats:
    """A tributary comes down to its river's floodplain by the time that it gets there."""
    room = floor
    for _ in range(GRADING_STEPS):
        beyond = np.maximum(1 - room[receiver], 0)
        level = np.minimum(
            level, level[receiver] + (GENTLE + beyond * beyond * STEEPEST_STREAM) * cell
        )
        room = np.maximum(floor, room[receiver] - 1)
    return level


def _flooded(
    receiver: NDArray[np.intp],
    level: Floats,
    is_dam: NDArray[np.bool_],
    is_sink: NDArray[np.bool_],
    head: Floats,
) -> tuple[Floats, Floats]:
    """The levels with a lake behind each dam, and how wide the lake is there, from 0 to 1."""
    ahead, is_kept = receiver, is_dam.copy()
    for _ in range(LAKE_STEPS):  # two lakes that touched would meet in a step
        is_kept &= ~(is_dam | is_sink)[ahead]
        ahead = receiver[ahead]
    ahead, fullness, surface = np.arange(level.size), np.zeros(level.size, F), level
    for step in range(LAKE_STEPS + 1):
        room = np.minimum(
            1 - (level - level[ahead]) / head[ahead], F(2 - 2 * step / (LAKE_STEPS + 1))
        )
        is_new = (is_kept | is_sink)[ahead] & (room > 0) & (fullness == 0)
        narrowing = np.where(is_sink[ahead], F(1), F(min(1, step / 2)))  # towards the outlet
        fullness = np.where(is_new, np.sqrt(np.maximum(room, 0)) * narrowing + F(1e-3), fullness)
        surface = np.where(is_new, level[ahead], surface)
        ahead = receiver[ahead]
    return surface, fullness
