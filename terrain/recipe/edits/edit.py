"""What all edits share: places, areas and paths, in metres east and south of the home corner."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from terrain.errors import TerrainError, quoted
from terrain.options.declare import option
from terrain.options.kinds import Kind, Many, Number, Text

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # west, north, east, south

FARTHEST_METRES = 1e12
MOST_POINTS = 2000
LENGTH = Number(0.01, 1e8)
HEIGHT = Number(-100_000, 100_000)
RISE = Number(0.01, 100_000)


class Place(Kind[Point]):
    allowed = "[east, south] in metres, such as [700, 600]"

    def parse(self, value: object) -> Point:
        try:
            pair = value.strip("[]() ") if isinstance(value, str) else _listed(value)
            east, south = Many(Number(-FARTHEST_METRES, FARTHEST_METRES), 2, 2).parse(pair)
        except TerrainError:
            raise self.refuse(value) from None
        return east + 0.0, south + 0.0  # -0 would be equal to 0, and yet be written otherwise

    def dump(self, value: Point) -> list[float]:
        return list(value)


class Places(Kind[tuple[Point, ...]]):
    """A path, or a polygon's corners. In a flag, slashes part them: 0,0/500,80."""

    def __init__(self, *, closed: bool) -> None:
        self.closed, self.fewest = closed, 3 if closed else 2
        self.allowed = f"{self.fewest} to {MOST_POINTS:,} different places, each [east, south]"

    def parse(self, value: object) -> tuple[Point, ...]:
        items = re.split(r"/|[\])]\s*,", value) if isinstance(value, str) else _listed(value)
        if not isinstance(items, list | tuple):
            raise self.refuse(value)
        if len(items) > MOST_POINTS + self.closed:
            raise TerrainError(f"it has {len(items):,} places; the limit is {MOST_POINTS:,}.")
        given = [Place().parse(item) for item in items]
        points = [point for at, point in enumerate(given) if not at or point != given[at - 1]]
        if self.closed and len(points) > 1 and points[0] == points[-1]:
            points.pop()
        if not self.fewest <= len(points) <= MOST_POINTS:
            raise self.refuse(value)
        return tuple(points)

    def dump(self, value: tuple[Point, ...]) -> list[list[float]]:
        return [list(point) for point in value]


class Name(Text):
    def parse(self, value: object) -> str:
        name = super().parse(value).strip()
        if not name or re.search(r"[=\x00-\x1f\x7f]", name):
            raise TerrainError(f"{quoted(value)} is not a name; give one line with no '=' in it.")
        return name


def _listed(value: object) -> object:
    """A NumPy array as a list."""
    return value.tolist() if hasattr(value, "tolist") else value


@dataclass(frozen=True, kw_only=True)
class Edit:
    kind: ClassVar[str]
    required: ClassVar[tuple[str, ...]] = ()
    is_fitted: ClassVar[bool] = False  # to the finished land, after water has run

    # Begins a message, as in "level.toml, line 12, edit 3 (road)". No cache is keyed by it.
    origin: str = field(default="", compare=False)
    # If it was drawn in a GIS: the file, and the name of its coordinates or else "".
    drawn_in: Path | None = field(default=None, compare=False)
    crs: str | None = field(default=None, compare=False)
    name: str | None = option(None, Name(80), "What features.geojson calls it")

    def __post_init__(self) -> None:
        if missing := [key for key in self.required if getattr(self, key) in (None, (), 0.0)]:
            raise TerrainError(f"it needs {' and '.join(missing)}.")

    @property
    def box(self) -> Box:
        """What was drawn. The edit's effect fades out somewhat beyond it."""
        raise NotImplementedError

    @property
    def may_be_in_degrees(self) -> bool:
        west, north, east, south = self.box
        return abs(west + east) <= 360 and abs(north + south) <= 180

    @property
    def shaping_part(self) -> "Edit | None":
        """As much of it as moves the land before water runs, so that no more keys that stage."""
        return None


@dataclass(frozen=True, kw_only=True)
class Spot(Edit):
    """An edit round one place."""

    at: Point = option((), Place(), "The middle")  # type: ignore[assignment]
    radius: float = option(0.0, LENGTH, "Metres from the middle to the edge")

    @property
    def box(self) -> Box:
        return box_round((self.at,), self.radius)


@dataclass(frozen=True, kw_only=True)
class Line(Edit):
    """An edit along a path."""

    path: tuple[Point, ...] = option((), Places(closed=False), "The places that it passes")
    width: float = option(0.0, LENGTH, "Metres across")

    @property
    def box(self) -> Box:
        return box_round(self.path, self.width / 2)


@dataclass(frozen=True, kw_only=True)
class Area(Edit):
    """An edit in a circle, or in a polygon."""

    at: Point | None = option(None, Place(), "The middle of a circle")
    radius: float = option(0.0, LENGTH, "The circle's radius")
    polygon: tuple[Point, ...] = option((), Places(closed=True), "Corners, in place of a circle")

    def __post_init__(self) -> None:
        super().__post_init__()
        is_circle = self.at is not None and self.radius > 0
        if self.polygon and (self.at is not None or self.radius):
            raise TerrainError("give at and radius, or polygon, but not both.")
        if not (is_circle or self.polygon):
            raise TerrainError("it needs at and radius, or polygon.")
        if self.polygon and _is_flat(self.polygon):
            raise TerrainError("its polygon's corners lie in a line.")

    @property
    def box(self) -> Box:
        return box_round(self.polygon if self.at is None else (self.at,), self.radius)


def _is_flat(points: tuple[Point, ...]) -> bool:
    (x, y), (next_x, next_y), *rest = points
    return all((next_x - x) * (south - y) == (next_y - y) * (east - x) for east, south in rest)


def box_round(points: tuple[Point, ...], margin: float) -> Box:
    east, south = zip(*points, strict=True)
    return min(east) - margin, min(south) - margin, max(east) + margin, max(south) + margin
