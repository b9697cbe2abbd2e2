"""A recipe: every option of a map, checked and frozen."""

from dataclasses import dataclass, fields

from terrain.errors import TerrainError
from terrain.recipe.ground import Ground
from terrain.recipe.look import Look
from terrain.recipe.outputs import Outputs

LARGEST_PICTURE = 16385
# The default palette would put snow on their tops, and grass in the desert.
LANDSCAPE_PALETTES = {"hills": "meadow", "plateau": "canyon", "arid": "desert"}


@dataclass(frozen=True, kw_only=True)
class Recipe(Outputs, Look, Ground):
    def __post_init__(self) -> None:
        if max(self.size) * self.scale > LARGEST_PICTURE:
            raise TerrainError(
                f"--scale {self.scale} at --size {max(self.size)} makes a picture "
                f"{max(self.size) * self.scale} pixels wide; the limit is {LARGEST_PICTURE}."
            )
        if self.towns or self.edit:
            from terrain.recipe.edits.fitting import check_scale

            check_scale(self.extent, self.towns, self.fitting_edits)

    @property
    def implied(self) -> dict[str, str]:
        """The defaults that its other options change, by key."""
        palette = LANDSCAPE_PALETTES.get(self.landscape or "")
        return {"palette": palette} if palette else {}

    @property
    def ground(self) -> Ground:
        """The options that decide the heights. Recipes that agree in them share one world."""
        return Ground(**{each.name: getattr(self, each.name) for each in fields(Ground)})
