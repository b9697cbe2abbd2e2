"""The options that decide a world's heights."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from terrain.options.declare import option
from terrain.options.kinds import Choice, InputFile, Many, Number, Seed, Switch, Whole
from terrain.recipe.edits.edit import Edit
from terrain.recipe.edits.option import Edits
from terrain.recipe.elevation_file import ElevationFile
from terrain.recipe.versions import LATEST_VERSION, Version

if TYPE_CHECKING:
    from terrain.recipe.edits.fitting import Fitting
    from terrain.recipe.edits.painting import Paint

NOISE_METHODS = ("perlin", "simplex")
METHODS = ("midpoint", "classic", "diamond-square", *NOISE_METHODS)
SHAPES = ("none", "island", "archipelago", "continent", "volcano", "atoll", "coast")
LANDSCAPES = ("mountains", "hills", "glacial", "plateau", "arid", "mixed")
READINGS = ("metres", "feet", "relative", "terrain-rgb", "terrarium", "painting", "grid", "points")
HIGHEST_METRES = 100_000
LARGEST_LATTICE = 4097
MOST_TOWNS = 200
DEFAULT_RELIEF = 1800.0
SHARE = Number(0, 1)
LAND, STEERING, WATER = "Land", "Steering", "Erosion and water"
READING = "Reading the --from file"
PEOPLE = "Towns and names"


class LatticeSide(Whole):
    def __init__(self) -> None:
        super().__init__(129, LARGEST_LATTICE)
        self.allowed = "129, 257, 513, 1025, 2049 or 4097"

    def parse(self, value: object) -> int:
        side = super().parse(value)
        if (side - 1).bit_count() != 1:
            raise self.refuse(value)
        return side


@dataclass(frozen=True, kw_only=True)
class Ground:
    """An option that is None takes its value from the method, the shape or the file."""

    seed: int | str = option(
        0, Seed(), "Any whole number or text. Without it, one is picked and printed", LAND
    )
    landscape: str | None = option(
        None, Choice(*LANDSCAPES), "The kind of eroded country, without end and at every zoom", LAND
    )
    method: str = option("midpoint", Choice(*METHODS), "How the heights are made", LAND)
    shape: str = option("none", Choice(*SHAPES), "The outline of the land", LAND)
    sea: float | None = option(
        None, Number(0, 0.99), "The share under water; the default suits the shape", LAND
    )
    extent: float = option(25600.0, Number(1, 1e8), "Metres along the longer side", LAND)
    relief: float | None = option(
        None,
        Number(0.01, HIGHEST_METRES),
        "Metres up to the highest peak; 1800, or what suits the landscape",
        LAND,
    )
    roughness: float = option(0.5, SHARE, "How much small detail there is", LAND)
    plains: float | None = option(
        None, SHARE, "How flat the lowlands lie; the default suits the method", LAND
    )
    ridges: float | None = option(
        None, SHARE, "How much rises in sharp ranges; the default suits the method", LAND
    )
    terraces: int = option(0, Whole(0, 32), "Steps of hard rock, for mesas and canyons", LAND)
    wrap: bool = option(False, Switch(), "Make opposite edges match, so that the map tiles", LAND)
    version: int = option(
        LATEST_VERSION, Version(), "The edition of the land's rules; a file without one is 1", LAND
    )

    corners: tuple[float, ...] | None = option(
        None,
        Many(Number(-HIGHEST_METRES, HIGHEST_METRES), 4, 4, "NW,NE,SW,SE"),
        "The heights of the four corners, in metres",
        STEERING,
    )
    from_: InputFile | None = option(
        None,
        ElevationFile(),
        "An elevation model, a grid of heights or a painted sketch to refine",
        STEERING,
    )
    sketch: bool | None = option(
        None,
        Switch(),
        "Follow the picture loosely, as a painting; the default goes by its detail",
        STEERING,
    )
    edit: tuple[Edit, ...] | None = option(
        None,
        Edits(),
        "A mountain, a lake, a road or the like; give it as often as needed",
        STEERING,
    )

    read_as: str | None = option(
        None, Choice(*READINGS), "What its numbers are; the default goes by the file", READING
    )
    band: int | None = option(None, Whole(1, 9999), "Which band or channel, from 1", READING)
    crop: tuple[int, ...] | None = option(
        None,
        Many(Whole(0, 2**31), 4, 4, "COLUMN,ROW,WIDTH,HEIGHT"),
        "The part to read, in its samples from 0",
        READING,
    )
    thin: int | None = option(None, Whole(1, 9999), "Keep every Nth row and column", READING)
    sea_level: float | None = option(
        None,
        Number(-HIGHEST_METRES, HIGHEST_METRES),
        "Its height in metres at which the water stands, if not 0",
        READING,
    )

    erode: bool = option(False, Switch(), "Let rivers carve the land", WATER)
    strength: float = option(0.7, SHARE, "How deeply erosion reshapes the land", WATER)
    valley_size: float = option(0.5, SHARE, "From many narrow valleys to a few broad ones", WATER)
    steepness: float = option(45.0, Number(5, 80), "The steepest hillside, in degrees", WATER)
    sediment: float = option(0.5, SHARE, "How much settles in valleys and on coasts", WATER)
    rivers: bool | None = option(
        None, Switch(), "Add rivers and lakes; they come with erosion unless refused", WATER
    )
    streams: float = option(0.5, SHARE, "From main rivers only to every brook", WATER)
    lattice: int = option(
        1025, LatticeSide(), "Points across the lattice that water runs on, 2^n+1", WATER
    )

    towns: int | None = option(
        None, Whole(0, MOST_TOWNS), "About this many towns in each square, joined by roads", PEOPLE
    )

    def without(self, *names: str) -> "Ground":
        """With these options at their defaults: a stage then neither reads nor is keyed by them."""
        defaults = {name: getattr(Ground, name) for name in names}
        is_set = any(getattr(self, name) != default for name, default in defaults.items())
        return replace(self, **defaults) if is_set else self

    def with_shaping_edits(self) -> "Ground":
        """Without the edits that come after water, so that moving a road does not erode again."""
        if not self.edit:
            return self.without("towns")
        edits = tuple(filter(None, (each.shaping_part for each in self.edit)))
        return replace(self, edit=edits or None, towns=None)

    @property
    def fitting_edits(self) -> tuple["Fitting", ...]:
        return tuple(cast("Fitting", each) for each in self.edit or () if each.is_fitted)

    @property
    def painting_edits(self) -> tuple["Paint", ...]:
        return tuple(cast("Paint", each) for each in self.edit or () if each.kind == "paint")

    @property
    def is_eroded(self) -> bool:
        return self.erode or self.landscape is not None

    @property
    def has_rivers(self) -> bool:
        return self.is_eroded if self.rivers is None else self.rivers

    @property
    def has_drawn_water(self) -> bool:
        return any(each.kind in ("lake", "river") for each in self.edit or ())

    @property
    def is_steered(self) -> bool:
        return self.corners is not None or self.from_ is not None
