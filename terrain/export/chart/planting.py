"""Where the symbols of land stand: mountains on the crests, and woods by the climate."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from terrain.draw.layers import Points
from terrain.export.chart.country import Country
from terrain.export.chart.rasters import Raster, Values, resized
from terrain.export.chart.symbols import KINDS

DENSITY = 2  # samples to a unit, of the ground that is free
MOUNTAINS_FROM, HILLS_FROM = 0.3, 0.11  # of the relief
MOST_MOUNTAINOUS = 0.3  # of the land
LEAST_RELIEF = 300  # metres; lower land has smaller and fewer mountains
CREST_WEIGHT = 1.3  # of standing above the ground nearby, beside height itself
SMALLEST_MOUNTAIN, LARGEST_MOUNTAIN = 0.62, 1.5
MOST_WOODED = 0.48  # of the land: a wood reads as one only if it has an edge
HILLTOP_CLEARING = 9  # how strongly woods leave a rise open, for a hill to be drawn on
TREE_PITCH = 1.75  # units
# Each cover's symbol, the units between them, and the share of those places that has one.
SPARSE = {
    "marsh": ("reeds", 3.4, 0.85),
    "desert": ("dune", 7, 0.7),
    "savanna": ("acacia", 6, 0.55),
    "steppe": ("tuft", 5, 0.5),
    "tundra": ("tuft", 6, 0.4),
    "grass": ("tuft", 6, 0.35),
}


class Planted(NamedTuple):
    kind: str
    at: complex
    scale: float

    @property
    def box(self) -> tuple[float, float, float, float]:
        half, height = (self.scale * each for each in KINDS[self.kind][2:4])
        return self.at.real - half, self.at.imag - height, self.at.real + half, self.at.imag

    @property
    def core(self) -> tuple[float, float, float, float]:
        """The box without its empty corners."""
        left, top, right, bottom = self.box
        x, y = 0.22 * (right - left), bottom - top
        return left + x, top + 0.15 * y, right - x, bottom - 0.12 * y


class Planter:
    """Each call plants on the ground that the calls before it left free."""

    def __init__(self, country: Country, signs: list[Points]) -> None:
        self.country, blank = country, Raster.blank(country.sheet.map, DENSITY)
        shape = blank.values.shape
        rivers = [river.line for river in country.rivers]
        ways = ((rivers, 0.5), (country.roads, 1.5), (signs, 4.5))
        self.taken = blank.holding(
            (resized(country.is_dry.values, shape) < 0.9)
            | np.any([blank.stroked(*each).values for each in ways], axis=0)
        )
        surface = country.region.world.surface
        floor = max(surface.lowest, 0)
        shares = (resized(country.heights.values, shape) - floor).clip(0)
        relief = blank.holding(shares / max(surface.highest - floor, LEAST_RELIEF))
        near = relief.blurred(1).values
        self.rise = blank.holding(near - relief.blurred(6).values)  # above the ground nearby
        self.standing = blank.holding(near + CREST_WEIGHT * self.rise.values)
        self._spaced = blank.holding(np.zeros(shape, bool))  # too near a mountain or hill
        self.is_land = resized(country.is_dry.values, shape) > 0.5

    def mountains(self) -> list[Planted]:
        """Highest first. Each is as large as its height deserves and its room allows."""
        land = self.standing.values[self.is_land]
        if not len(land):
            return []
        foot = max(MOUNTAINS_FROM, float(np.quantile(land, 1 - MOST_MOUNTAINOUS)))
        top, snow = max(float(land.max()), foot + 0.3), self.country.cover("snow").blurred(1)
        planted = []
        for at, rank, room in self._crests(foot, -0.02):
            size = float(np.interp(rank, (foot, top), (SMALLEST_MOUNTAIN, LARGEST_MOUNTAIN)))
            if (scale := min(size, room / 3.2)) >= SMALLEST_MOUNTAIN * 0.8:
                kind = "snowy mountain" if snow.at(at) > 0.4 and scale > 0.8 else "mountain"
                planted.append(Planted(kind, at + 2.2j * scale, scale))
                _fill(self._spaced, at, complex(5.6, 3.7) * scale)
        return self._standing(planted)

    def hills(self) -> list[Planted]:
        planted = []
        for at, rank, room in self._crests(HILLS_FROM, 0.005):
            if room > 1.9:
                scale = float(np.interp(rank, (HILLS_FROM, MOUNTAINS_FROM), (0.8, 1.2)))
                planted.append(Planted("hill", at + 0.8j, scale))
                _fill(self._spaced, at, complex(5.6, 3.6) * scale)
        return self._standing(planted)

    def _crests(self, lowest: float, least_rise: float) -> Iterator[tuple[complex, float, float]]:
        """Free places from the highest down, each with how high it stands and its room."""
        places = self._places(1.1)
        places = places[(self.standing.at(places) > lowest) & (self.rise.at(places) > least_rise)]
        places = places[np.argsort(-self.standing.at(places), kind="stable")]
        samples = zip(
            *(np.rint(each).astype(int).tolist() for each in self.taken.samples(places)),
            strict=True,
        )
        ranks, rooms = (
            self.standing.at(places).tolist(),
            self.taken.distances(6).at(places).tolist(),
        )
        for at, sample, rank, room in zip(places.tolist(), samples, ranks, rooms, strict=True):
            if not self._spaced.values[sample]:
                yield at, rank, room

    def _standing(self, planted: list[Planted]) -> list[Planted]:
        for each in planted:
            left, top, right, bottom = each.box
            middle = complex(each.at.real, 0.3 * top + 0.7 * bottom + 0.8)
            _fill(self.taken, middle, complex((right - left) * 0.48, (bottom - top) * 0.55 + 0.5))
        return planted

    def woods(self) -> tuple[list[Planted], Raster]:
        """The trees, and where the woods are."""
        country, shape = self.country, self.taken.values.shape
        kinds = {"tree": "forest", "pine": "taiga", "palm": "jungle"}
        shares = [country.cover(cover).blurred(1.5) for cover in kinds.values()]
        wooded = resized(np.sum([each.values for each in shares], axis=0), shape)
        thickness = wooded + 0.75 * self._patches(17) + 0.3 * self._patches(6)
        thickness -= HILLTOP_CLEARING * self.rise.values.clip(0)
        least = np.quantile(thickness[self.is_land], 1 - MOST_WOODED) if self.is_land.any() else 0
        woods = self.taken.holding((thickness > max(least, 0.72)) & (wooded > 0.4) & self.is_land)
        room = woods.holding(woods.values & (self.taken.distances(2).values > 0.9))
        places = self._places(TREE_PITCH)
        places = places[room.at(places) & (room.blurred(1.5).at(places) > 0.42)]  # no stragglers
        luck = country.chance(4, len(places) + 1)[:, 1:]
        best = np.argmax([share.at(places) for share in shares] * (0.3 + luck[:3]), axis=0)
        names = np.array(list(kinds))[best]
        names[(names == "palm") & (luck[0] < 0.5)] = "tree"
        self.taken.values[:] |= room.stroked(places[:, None] + (-0.6, 0.6), 2).values > 0
        sizes = (0.82 + 0.26 * luck[3]).tolist()
        return list(map(Planted, names.tolist(), (places + 1.1j).tolist(), sizes)), woods

    def open_ground(self) -> Iterator[Planted]:
        room = self.taken.distances(4)
        for cover, (kind, pitch, share) in SPARSE.items():
            places = self._places(pitch)
            luck = self.country.chance(2, len(places) + 1)[:, 1:]
            fits = room.at(places) > KINDS[kind].half_width * 0.7 + 0.6
            kept = (
                fits & (self.country.cover(cover).blurred(1).at(places) > 0.55) & (luck[0] < share)
            )
            for at, size in zip(places[kept].tolist(), luck[1, kept].tolist(), strict=True):
                yield Planted(kind, at + 0.4j, 0.8 + 0.3 * size)

    def _places(self, pitch: float) -> Points:
        """Staggered rows, shaken a little, on free ground."""
        bounds = self.taken.bounds
        shape = (max(1, int(bounds.height / pitch / 0.8)), max(1, int(bounds.width / pitch)))
        rows, columns = np.indices(shape)
        x = columns + rows % 2 / 2 + 0.55 * self.country.chance(*shape)
        y = (rows + 0.7 * self.country.chance(*shape)) * 0.8
        places = (complex(bounds.left, bounds.top) + pitch * (x + 1j * y)).ravel()
        is_inside = (places.real < bounds.right) & (places.imag < bounds.bottom)
        return np.asarray(places[is_inside & ~self.taken.at(places)])

    def _patches(self, across: float) -> Values:
        bounds = self.taken.bounds
        coarse = self.country.chance(
            int(bounds.height / across) + 2, int(bounds.width / across) + 2
        )
        return resized(coarse, self.taken.values.shape) - 0.5


def _fill(raster: Raster, centre: complex, radii: complex) -> None:
    """Set an ellipse."""
    (top, bottom), (left, right) = raster.samples(np.array((centre - radii, centre + radii)))
    rows = slice(max(0, int(top)), max(0, int(bottom) + 2))
    columns = slice(max(0, int(left)), max(0, int(right) + 2))
    window = raster.values[rows, columns]
    y = (np.arange(window.shape[0]) + rows.start - (top + bottom) / 2) / (bottom - top)
    x = (np.arange(window.shape[1]) + columns.start - (left + right) / 2) / (right - left)
    window |= y[:, None] ** 2 + x**2 < 0.25
