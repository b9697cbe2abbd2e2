"""Edits that shape the land before water runs on it. A 0 or None leaves the choice to us."""

from dataclasses import dataclass, replace

from terrain.options.declare import option
from terrain.recipe.edits.edit import HEIGHT, RISE, Area, Edit, Line, Spot


@dataclass(frozen=True, kw_only=True)
class Shaping(Edit):
    @property
    def shaping_part(self) -> Edit:
        return self if self.name is None else replace(self, name=None)


@dataclass(frozen=True, kw_only=True)
class Mountain(Spot, Shaping):
    kind, required = "mountain", ("at", "radius", "height")
    height: float = option(0.0, RISE, "The summit, in metres above the sea")


@dataclass(frozen=True, kw_only=True)
class Ridge(Line, Shaping):
    kind, required = "ridge", ("path", "width", "height")
    height: float = option(0.0, RISE, "The highest point of the crest")


@dataclass(frozen=True, kw_only=True)
class Valley(Line, Shaping):
    kind, required = "valley", ("path", "width")
    height: float | None = option(None, HEIGHT, "The floor at its upper end")
    depth: float | None = option(None, RISE, "Metres from the land around down to the floor")


@dataclass(frozen=True, kw_only=True)
class Crater(Spot, Shaping):
    kind, required = "crater", ("at", "radius")
    height: float | None = option(None, RISE, "The highest point of the rim")
    depth: float | None = option(None, RISE, "Metres from the rim down to the floor")


@dataclass(frozen=True, kw_only=True)
class Land(Area, Shaping):
    kind = "land"
    height: float | None = option(None, RISE, "About how high the new land rises")


@dataclass(frozen=True, kw_only=True)
class Sea(Area, Shaping):
    kind = "sea"
    depth: float | None = option(None, RISE, "About how deep the new sea is")


@dataclass(frozen=True, kw_only=True)
class Lake(Area, Shaping):
    kind = "lake"
    height: float | None = option(None, RISE, "The water's level")
    depth: float | None = option(None, RISE, "Metres of water at the deepest")


@dataclass(frozen=True, kw_only=True)
class Beach(Area, Shaping):
    kind = "beach"


@dataclass(frozen=True, kw_only=True)
class River(Line, Shaping):
    kind, required = "river", ("path",)
