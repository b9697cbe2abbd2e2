"""Where props stand. Plants and rocks are drawn by lot in cells that depend on the world alone."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from terrain.features.catalogue import find_features
from terrain.features.clearings import is_built_on
from terrain.land.curves import smoothstep
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Outline, Window
from terrain.layers.climate import biome_table, temperature
from terrain.layers.desert import has_playas, playa_cover
from terrain.layers.survey import metres_apart, part_of, survey
from terrain.region import Bounds, Region
from terrain.scenery.colours import Array
from terrain.scenery.habitat import Habitat, patches
from terrain.scenery.lattice import at_any_corner, height_at
from terrain.scenery.models import COUNTS, FIRST
from terrain.scenery.props import buildings
from terrain.strips import map_parts

CELL = 4.0  # metres, at most, across the square that may hold one prop
BLOCK = 384  # cells a side that are worked at once
WOOD, LONE_TREES = 0.42, 0.02  # the shares of cells with a tree: at most 260 to the hectare
VERGE = 2.5  # metres that stay clear beside what is built
CONIFERS_BELOW, TROPICS_ABOVE = 7.5, 19.0  # degrees Celsius
SINK = 0.35  # of a rock's size, for each unit of gradient
DECK_ABOVE_ROAD = 0.04  # metres, so that the two do not flicker


class Props(NamedTuple):
    model: Array  # an index into `prop_models`
    place: Array  # metres east, up and south from the home square's north-west corner
    rotation: Array  # quaternions: x, y, z, w
    scale: Array

    @classmethod
    def joined(cls, parts: Iterable["Props"]) -> "Props":
        none = cls(np.empty(0, np.intp), np.empty((0, 3)), np.empty((0, 4)), np.empty((0, 3)))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    def only(self, chosen: Array) -> "Props":
        return Props(*(each[chosen] for each in self))

    def matrices(self) -> Array:
        """Three rows of four for each: the scale, then the rotation, then the place."""
        axis, real = self.rotation[:, None, :3], self.rotation[:, None, 3:]
        twice = 2 * np.cross(axis, np.eye(3))
        columns = (np.eye(3) + real * twice + np.cross(axis, twice)) * self.scale[..., None]
        return np.concatenate((columns, self.place[:, None]), axis=1).transpose(0, 2, 1)

    def within(self, bounds: Bounds) -> Array:
        """One on the east or south edge belongs to the next tile."""
        (west, north, east, south), (x, _, z) = map(float, bounds), self.place.T
        return np.asarray((x >= west) & (x < east) & (z >= north) & (z < south))


def find_props(region: Region, bounds: Bounds | None = None, thinning: int = 0) -> Props:
    """Those in the bounds, which must lie in the region. They stand on the region's own triangles.

    Each step of `thinning` leaves a quarter as many plants and rocks.
    """
    bounds = bounds or region.bounds
    wild = Props.joined(_wild(region, bounds, thinning))
    wild = wild.only(wild.within(bounds))
    wild = wild.only(~is_built_on(region, wild.place[:, 0], wild.place[:, 2], VERGE))
    wild = wild.only(_ground_under(wild, region) > 0)  # a coarse map's shores differ
    props = Props.joined((wild, *_houses(region, bounds)))
    props.place[:, 1] += _ground_under(props, region)
    spans = Props.joined(_bridges(region, bounds))
    return Props.joined((props, spans.only(spans.within(bounds))))


def _ground_under(props: Props, region: Region) -> Array:
    (west, north), (east, _, south) = region.origin, props.place.T
    rows, columns = (south - north) / region.spacing, (east - west) / region.spacing
    return height_at(region.heights(), rows, columns)


def _wild(region: Region, bounds: Bounds, thinning: int) -> Iterator[Props]:
    """Their heights count from the ground."""
    zoom = max(0, math.ceil(math.log2(region.recipe.extent / (CELL * 2**thinning) / 512)))
    cells = math.ceil(region.recipe.extent / (CELL * 2 ** (thinning + zoom)))
    fixed = survey(region, cells, zoom)
    metres, blocks = metres_apart(fixed, region), []
    for (start, end), step in zip(bounds.spans, metres, strict=True):
        first, stop = math.floor(start / step), math.ceil(end / step)
        blocks.append([range(at, min(at + BLOCK, stop)) for at in range(first, stop, BLOCK)])
    period = (
        Outline(0, *((side - 1) << zoom for side in fixed.shape)) if fixed.recipe.wrap else None
    )

    def planter(rows: range, columns: range) -> Props:
        cells = Window(0, rows.start, columns.start, len(rows), len(columns))
        lots = [
            Offsets(region.recipe.seed, f"props {use}", period).uniform(cells)
            for use in ("south", "east", "kind", "variant", "turn", "size")
        ]
        part = part_of(fixed, *(range(each.start, each.stop + 1) for each in (rows, columns)))
        props = _planted(part, lots)
        props.place[:] += columns.start, 0, rows.start
        props.place[:] *= float(metres[1]), 1, float(metres[0])
        return props

    return map_parts([partial(planter, *block) for block in product(*blocks)], "Planting")


def _planted(part: Region, lots: list[Array]) -> Props:
    """Places east and south are in cells."""
    habitat, own = Habitat.of(part), np.s_[:-1, :-1]
    chances = _chances(habitat)
    south, east, draw, variant, turn, size = lots
    kinds = (np.cumsum([each[own] for each in chances.values()], axis=0) <= draw).sum(axis=0)
    is_wet = at_any_corner((habitat.wet >= 1) | (part.heights() <= 0))
    is_bare = at_any_corner(playa_cover(part) > 0.5) if has_playas(part) else False
    at = np.nonzero((kinds < len(chances)) & ~(is_wet | is_bare))
    first, count = np.array([(FIRST[kind], COUNTS[kind]) for kind in chances])[kinds[at]].T

    is_rock = first == FIRST["rock"]
    stature = (0.7 + 0.55 * size[at]) * (0.85 + 0.25 * habitat.wood[at])
    scale = np.where(is_rock, 0.25 + 0.5 * size[at] + 1.6 * size[at] ** 8, stature)
    sunk = is_rock * scale * SINK * np.tan(np.radians(habitat.slope[at].clip(0, 50)))
    place = np.column_stack(
        (at[1] + 0.12 + 0.76 * east[at], -sunk, at[0] + 0.12 + 0.76 * south[at])
    )
    models = first + (variant[at] * count).astype(np.intp)
    return Props(models, place, _turned(turn[at] * 2 * np.pi), scale[:, None].repeat(3, axis=1))


def _chances(habitat: Habitat) -> dict[str, Array]:
    """The share of cells that hold each kind."""
    region, wood, fertile = habitat.region, habitat.wood, habitat.fertile
    table, warmth = biome_table(region.recipe), temperature(region)
    stands, thickets = patches(region, "stands", (140, 40)), patches(region, "thickets", (30, 10))
    clumped = smoothstep(thickets * 0.6 + 0.2) * 2.5
    tree = WOOD * wood + LONE_TREES * np.sqrt(habitat.trees) * fertile * clumped * (1 - wood)
    is_desert = np.array([biome.name == "desert" for biome in table])[habitat.biomes]
    rocks = np.array([biome.rocks for biome in table])[habitat.biomes]

    cold = smoothstep((CONIFERS_BELOW - warmth) / 5 + 0.5 + 0.45 * stands)
    hot, lush = smoothstep((warmth - TROPICS_ABOVE) / 3 + 0.5), smoothstep(habitat.trees * 3 - 0.5)
    mild, light = (1 - cold) * (1 - hot), smoothstep(0.15 - 0.4 * stands + 0.5 * (1 - wood))
    coast = smoothstep(1.5 - region.heights() / 8)
    strand = 0.2 * hot * habitat.beach * (1 - habitat.beach) * clumped
    green = fertile * smoothstep(habitat.trees * 12 + 0.2) * (warmth > 2)
    return {
        "oak": tree * mild * (1 - light) * 0.5,
        "birch": tree * mild * light * 0.8,
        "spruce": tree * cold * (1 - hot) * 0.8,
        "pine": tree * cold * (1 - hot) * 0.25,
        "acacia": tree * hot * (1 - lush) * 0.4,
        "kapok": tree * hot * lush * (1 - coast) * 0.55,
        "palm": tree * hot * lush * (0.25 + 0.6 * coast) + strand,
        "cactus": 0.008 * is_desert * fertile * clumped,
        "bush": green
        * clumped
        * (0.015 + 0.6 * wood * (1 - wood) + 0.05 * wood + 0.2 * habitat.wet),
        "fern": 0.28 * wood * lush * smoothstep(0.6 - 0.5 * thickets),
        "rock": (0.25 * rocks + 0.15 * habitat.wet + 0.004) * clumped * (habitat.slope < 48),
    }


def _houses(region: Region, bounds: Bounds) -> Iterator[Props]:
    """Their heights count from the ground."""
    (west, north, east, south), reach = bounds, 30  # metres from a plot's middle to its house
    wider = Bounds(west - reach, north - reach, east + reach, south + reach)
    for plot in find_features("plot", region, wider):
        about, facing = plot.properties, math.radians(plot.properties["facing"])
        back = np.array((-math.sin(facing), math.cos(facing)))
        x, z = plot.parts[0][:2, :2].mean(axis=0) + back * (
            about["setback"] + about["house_depth"] / 2
        )
        style = int(x * 7.3 + z * 3.1) % buildings.HOUSE_STYLES
        model = FIRST["house"] + (about["storeys"] - 1) * buildings.HOUSE_STYLES + style
        scale = (
            about["house_width"] / buildings.HOUSE_WIDTH,
            1,
            about["house_depth"] / buildings.HOUSE_DEPTH,
        )
        turn = _turned(np.array([math.pi - facing]))
        house = Props(np.array([model]), np.array([(x, 0, z)]), turn, np.array([scale]))
        yield house.only(house.within(bounds))


def _bridges(region: Region, bounds: Bounds) -> Iterator[Props]:
    for bridge in find_features("bridge", region, bounds):
        deck, width = bridge.parts[0][:, (0, 2, 1)], bridge.properties["width"]
        along = np.append(0, np.linalg.norm(np.diff(deck, axis=0), axis=1).cumsum())
        joints = np.linspace(0, along[-1], max(1, round(along[-1] / buildings.SPAN)) + 1)
        ends = np.column_stack([np.interp(joints, along, each) for each in deck.T])
        model = FIRST["bridge"] + int(deck[0, 0] + deck[0, 2]) % COUNTS["bridge"]
        for start, end in pairwise(ends):
            x, y, z = end - start
            rotation = _turned(np.arctan2([x], z), -math.atan2(y, math.hypot(x, z)))
            overlap = 0.04 * width * (len(ends) > 2)  # closes the wedge at a bend
            length = math.hypot(x, y, z) + overlap
            scale = np.array([(width / buildings.DECK_WIDTH, 1, length / buildings.SPAN)])
            middle = (start + end) / 2 + (0, DECK_ABOVE_ROAD, 0)
            yield Props(np.array([model]), middle[None], rotation, scale)


def _turned(turn: Array, pitch: float = 0) -> Array:
    """Tipped about the east axis, then turned anticlockwise as seen from above. Radians."""
    sine, cosine = np.sin(turn / 2, dtype=float), np.cos(turn / 2, dtype=float)
    tip, rest = math.sin(pitch / 2), math.cos(pitch / 2)
    return np.column_stack((cosine * tip, sine * rest, -sine * tip, cosine * rest))
