"""Peaks, ranges and seas: found and named once for each square, on a fixed grid."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator

from terrain.arrays import Floats
from terrain.features.feature import Feature
from terrain.features.names.namer import Namer
from terrain.features.squares import HOME, Square, once_for, original, square_size, squares_in
from terrain.features.squares import stretch as map_metres
from terrain.land.fitting.lines import Array, chainage, distances, resampled, smoothed
from terrain.land.fitting.stencils import dilated, softened
from terrain.layers.survey import metres_apart, part_of, survey
from terrain.recipe.edits.edit import Edit, Line
from terrain.region import Bounds, Region

CELLS, FINER = 128, 8  # across a square; and how much finer a summit is then sought
ISOLATION = 8  # cells each way in which a peak is the highest
LEAST_RISE, LEAST_PEAK = 0.14, 0.3  # above the ground round it and above the sea, of the relief
MOST_PEAKS, MOST_RANGES, MOST_SEAS = 10, 4, 4  # in a square
HIGHLAND = 0.82  # of a square's land lies below its ranges
SHORTEST_RANGE = 0.14  # of the square's side
SMALLEST_SEA = 4  # cells from its middle to the shore
SEAS_APART = 0.5  # of the square's side
ENCLOSED = 0.3  # of the ground round a bay is land
NAMED_ELSEWHERE = ("mountain", "ridge", "sea", "lake", "river", "town", "road", "flatten")


class Sheet(NamedTuple):
    """A square's heights, before anything is built, with a margin of `ISOLATION`."""

    heights: Floats
    east: Array
    south: Array

    @classmethod
    def of(cls, region: Region, square: Square) -> "Sheet":
        fixed = survey(region, CELLS, 0)
        rows, columns = (
            range(first * (side - 1) - ISOLATION, (first + 1) * (side - 1) + ISOLATION)
            for first, side in zip(square[::-1], fixed.shape, strict=True)
        )
        return cls._sampled(region, fixed, rows, columns)

    @classmethod
    def round(cls, region: Region, place: Array, radius: float) -> "Sheet":
        fixed = survey(region, CELLS * FINER, 0)
        rows, columns = (
            range(round((middle - radius) / step), round((middle + radius) / step) + 1)
            for middle, step in zip(place[::-1].tolist(), metres_apart(fixed, region), strict=True)
        )
        return cls._sampled(region, fixed, rows, columns)

    @classmethod
    def _sampled(cls, region: Region, fixed: Region, rows: range, columns: range) -> "Sheet":
        down, across = map(float, metres_apart(fixed, region))
        heights = region.world.surface.sample(part_of(fixed, rows, columns).grid)
        return cls(heights, np.array(columns) * across, np.array(rows) * down)

    @property
    def cell(self) -> float:
        return float(self.east[1] - self.east[0])

    def own(self, values: np.ndarray) -> np.ndarray:
        """With the margin set to 0."""
        return np.pad(values[ISOLATION:-ISOLATION, ISOLATION:-ISOLATION], ISOLATION)

    def summit(self) -> Array:
        row, column = np.unravel_index(self.heights.argmax(), self.heights.shape)
        return np.array([(self.east[column], self.south[row], self.heights[row, column])])


def peaks(region: Region, bounds: Bounds) -> Iterator[Feature]:
    return _found(_peaks, region, bounds)


def ranges(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """A smooth line along each, for a label to follow. It is never cut."""
    return _found(_ranges, region, bounds)


def seas(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """A point in open water, with the `radius` in metres that is clear of land."""
    return _found(_seas, region, bounds)


def places(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """The middle of each named edit that makes no other feature."""
    return _found(_places, region, bounds)


def _found(work: Any, region: Region, bounds: Bounds) -> Iterator[Feature]:
    west, north, east, south = map(float, bounds)
    size = np.array([*map(float, square_size(region)), 0])
    for square in squares_in(region, bounds):
        source = original(region, square)
        shift = (np.array((*square, 0)) - (*source, 0)) * size
        for feature in once_for(work, region, source):
            part = feature.parts[0] + shift
            if ((part[:, :2] >= (west, north)) & (part[:, :2] < (east, south))).all(axis=1).any():
                yield feature._replace(parts=[part], properties=dict(feature.properties))


def _edits(region: Region, square: Square) -> Iterator[tuple[Edit, Array]]:
    """Those whose middle is in a square, each with that middle."""
    size, scale = np.array([*map(float, square_size(region))]), map_metres(region)[:2]
    for edit in region.recipe.edit or ():
        if edit.kind != "paint" or getattr(edit, "mask", None) is None:
            middle = np.add(edit.box[:2], edit.box[2:]) / 2 * scale
            if tuple(middle // size) == square:
                yield edit, middle


def _christened(
    region: Region, square: Square, kind: str, found: list[Feature], most: int
) -> list[Feature]:
    """The first few, and all that the user named. They come greatest first."""
    namer, names, kept = Namer(region.recipe), list[str](), []
    for number, feature in enumerate(found):
        if feature.properties.get("name") is None and number < most:
            key = np.rint(feature.parts[0][0, :2] / map_metres(region)[:2]).tolist()
            rank, form = len(names) if square == HOME else None, feature.properties.get("type")
            names.append(namer.name(kind, key, rank=rank, form=form, taken=names))
            feature.properties["name"] = names[-1]
        kept += [feature] * (feature.properties.get("name") is not None)
    return kept


def _peaks(region: Region, square: Square) -> list[Feature]:
    sheet, surface = Sheet.of(region, square), region.world.surface
    heights, floor = np.maximum(sheet.heights, 0), max(surface.lowest, 0)
    relief, rise = surface.highest - floor, heights + dilated(-heights, ISOLATION)
    is_peak = (heights == dilated(heights, ISOLATION)) & (rise > max(LEAST_RISE * relief, 0))
    is_peak &= heights > floor + LEAST_PEAK * relief

    summits: list[tuple[Array, str | None]] = []
    for edit, middle in _edits(region, square):
        if edit.kind == "mountain":
            radius = min(max((edit.box[2] - edit.box[0]) / 5, sheet.cell), 16 * sheet.cell)
            summits.append((Sheet.round(region, middle, radius).summit(), edit.name))
    rows, columns = np.nonzero(sheet.own(is_peak))
    for at in np.argsort(-heights[rows, columns], kind="stable")[: MOST_PEAKS * 2]:
        place = np.array((sheet.east[columns[at]], sheet.south[rows[at]]))
        if all(distances(other, place)[0] > ISOLATION * sheet.cell / 2 for other, _ in summits):
            summits.append((Sheet.round(region, place, sheet.cell).summit(), None))
    found = [
        Feature("peak", "Point", [summit], {"name": name, "height": float(summit[0, 2])})
        for summit, name in sorted(summits, key=lambda each: -each[0][0, 2])
    ]
    return _christened(region, square, "peak", found, MOST_PEAKS)


def _ranges(region: Region, square: Square) -> list[Feature]:
    sheet, found = Sheet.of(region, square), []
    broad = sheet.own(softened(np.maximum(sheet.heights, 0), 10))

    def ridge(line: Array, name: str | None) -> Feature:
        columns = np.searchsorted(sheet.east, line[:, 0]).clip(0, len(sheet.east) - 1)
        rows = np.searchsorted(sheet.south, line[:, 1]).clip(0, len(sheet.south) - 1)
        line = np.column_stack((line, sheet.heights[rows, columns]))
        return Feature("range", "LineString", [line], {"name": name})

    for edit, _ in _edits(region, square):
        if isinstance(edit, Line) and edit.kind == "ridge":
            found.append(ridge(np.array(edit.path) * map_metres(region)[:2], edit.name))
    land = np.sort(broad[sheet.own(sheet.heights > 0)])
    if not len(land):
        return found
    tracer = contour_generator(sheet.east, sheet.south, broad, fill_type="OuterOffset")
    filled: Any = tracer.filled(float(land[int(HIGHLAND * len(land))]), np.inf)
    spines = [
        _spine(points[: starts[1]], sheet.cell) for points, starts in zip(*filled, strict=True)
    ]
    for spine in sorted(spines, key=lambda each: -chainage(each)[-1]):
        apart = (distances(spine[:, None], each.parts[0]).min() for each in found)
        is_new = all(each > 4 * sheet.cell for each in apart)
        if is_new and chainage(spine)[-1] > SHORTEST_RANGE * CELLS * sheet.cell:
            found.append(ridge(spine, None))
    return _christened(region, square, "range", found, MOST_RANGES)


def _spine(ring: Array, cell: float) -> Array:
    """Midway between the two sides of an outline, from one far end to the other, eastwards."""
    ring = ring[:-1]
    first, last = sorted(divmod(int(distances(ring[:, None], ring).argmax()), len(ring)))
    if last - first < 2 or len(ring) - last + first < 2:
        return ring[[first, last]]
    sides = ring[first : last + 1], np.vstack((ring[last:], ring[: first + 1]))[::-1]
    left, right = (resampled(side, chainage(side)[-1] / 24) for side in sides)
    spine = resampled(smoothed((left + right) / 2, 12), 3 * cell)
    return spine if spine[0, 0] <= spine[-1, 0] else spine[::-1]


def _seas(region: Region, square: Square) -> list[Feature]:
    sheet, found = Sheet.of(region, square), []
    is_land = sheet.heights > 0
    # A label needs room inside the square, so its edge counts as a shore.
    offing, is_near = np.zeros(is_land.shape), is_land | ~sheet.own(np.ones_like(is_land))
    while not is_near.all():
        offing += ~is_near
        is_near = dilated(is_near)
    places = np.stack(np.meshgrid(sheet.east, sheet.south), axis=-1)
    left = offing.copy()

    def add(row: int, column: int, name: str | None) -> None:
        radius, away = offing[row, column] * sheet.cell, distances(places, places[row, column])
        is_bay = is_land[away < 2.5 * radius + sheet.cell].mean() > ENCLOSED
        properties = {"name": name, "type": "bay" if is_bay else "sea", "radius": float(radius)}
        found.append(Feature("sea", "Point", [np.array([(*places[row, column], 0)])], properties))
        left[away < (3 * radius if is_bay else SEAS_APART * CELLS * sheet.cell)] = 0

    for edit, middle in _edits(region, square):
        if edit.kind == "sea" and edit.name:
            add(*divmod(int(distances(places, middle).argmin()), len(sheet.east)), edit.name)
    while len(found) < MOST_SEAS and left.max() >= SMALLEST_SEA:
        add(*divmod(int(softened(left).argmax()), len(sheet.east)), None)
    return _christened(region, square, "sea", found, MOST_SEAS)


def _places(region: Region, square: Square) -> list[Feature]:
    return [
        Feature(
            "place",
            "Point",
            [Sheet.round(region, middle, 0).summit()],
            {"name": edit.name, "type": edit.kind},
        )
        for edit, middle in _edits(region, square)
        if edit.name and edit.kind not in NAMED_ELSEWHERE
    ]
