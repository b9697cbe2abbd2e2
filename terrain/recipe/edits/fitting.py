"""Edits that are fitted to the finished land: pads, roads and towns."""

from dataclasses import dataclass

from terrain.options.declare import option
from terrain.options.kinds import Number
from terrain.recipe.edits.edit import HEIGHT, Area, Edit, Line, Spot


@dataclass(frozen=True, kw_only=True)
class Fitting(Edit):
    pass


@dataclass(frozen=True, kw_only=True)
class Flatten(Area, Fitting):
    kind = "flatten"
    height: float | None = option(None, HEIGHT, "The pad's height; the ground's if not given")


@dataclass(frozen=True, kw_only=True)
class Road(Line, Fitting):
    kind, required = "road", ("path",)
    width: float = option(5.0, Number(0.5, 200), "Metres across")
    grade: float = option(0.1, Number(0.005, 1), "The steepest rise, in metres for each metre")


@dataclass(frozen=True, kw_only=True)
class Town(Spot, Fitting):
    kind, required = "town", ("at",)
