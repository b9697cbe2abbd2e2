"""The edit that says what covers the land, and what kind of country it is."""

from dataclasses import dataclass, replace

from terrain.errors import TerrainError
from terrain.options.declare import option
from terrain.options.kinds import Choice, File, InputFile, Number, Text
from terrain.recipe.edits.edit import FARTHEST_METRES, Area, Box

COUNTRIES = ("mountains", "hills", "glacial", "plateau", "arid")
MASK = File(".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", largest=2**26)


class Share(Number):
    """From 0 to 1, where false is 0 and true is 1."""

    def __init__(self) -> None:
        super().__init__(0, 1)

    def parse(self, value: object) -> float:
        return super().parse({"false": 0, "true": 1}.get(str(value).lower(), value))


@dataclass(frozen=True, kw_only=True)
class Paint(Area):
    kind = "paint"
    mask: InputFile | None = option(None, MASK, "A grey picture: white is painted, black is not")
    biome: str | None = option(None, Text(40), "The biome's name")
    landscape: str | None = option(None, Choice(*COUNTRIES), "The kind of country")
    trees: float | None = option(None, Share(), "The share of places with a tree; false clears")

    def __post_init__(self) -> None:
        if not self.covers_home:
            super().__post_init__()
        if self.biome is None and self.landscape is None and self.trees is None:
            raise TerrainError("it needs biome, landscape or trees.")

    @property
    def covers_home(self) -> bool:
        """A mask with no area of its own is stretched over the home map."""
        return self.mask is not None and not (self.at or self.radius or self.polygon)

    @property
    def box(self) -> Box:
        return (0, 0, FARTHEST_METRES, FARTHEST_METRES) if self.covers_home else super().box

    @property
    def shaping_part(self) -> "Paint | None":
        return replace(self, name=None, biome=None, trees=None) if self.landscape else None
