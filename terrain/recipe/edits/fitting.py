"""Edits that are fitted to the finished land: pads, roads and towns."""

from dataclasses import dataclass

from terrain.errors import TerrainError
from terrain.options.declare import option
from terrain.options.kinds import Choice, Number
from terrain.recipe.edits.edit import HEIGHT, Area, Edit, Line, Spot

TOWNS_EXTENT = 500.0, 2e6  # metres; the least and the most in which --towns finds room
LEAST_EXTENT = 100.0  # for any of these edits
TOWN_RADII = {"hamlet": 60.0, "village": 115.0, "town": 200.0, "city": 300.0, "capital": 400.0}


@dataclass(frozen=True, kw_only=True)
class Fitting(Edit):
    is_fitted = True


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
    radius: float = option(0.0, Number(30, 1000), "Metres to its edge; its rank's if not given")
    rank: str | None = option(None, Choice(*TOWN_RADII), "How great it is; a village if not given")


def check_scale(extent: float, towns: int | None, edits: tuple[Fitting, ...]) -> None:
    """Houses and roads have a true size, and are planned on grids that the extent decides."""
    least, most = TOWNS_EXTENT
    if towns and not least <= extent <= most:
        raise TerrainError(f"--towns needs an --extent from {least:.0f} to {most:.0f} metres.")
    if edits and not LEAST_EXTENT <= extent <= most:
        raise TerrainError(
            f"{edits[0].origin}: it needs an --extent from {LEAST_EXTENT:.0f} to {most:.0f} metres."
        )
