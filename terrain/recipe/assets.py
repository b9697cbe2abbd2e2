"""The user's own textures and models, each in place of one of ours."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from terrain.errors import TerrainError
from terrain.options.declare import Growing, Source, dumped, option, settle
from terrain.options.kinds import Choice, File, InputFile, Number

MATERIALS = ("grass", "forest", "dirt", "sand", "gravel", "rock", "snow", "road")
PROPS = (
    *("oak", "birch", "spruce", "pine", "acacia", "kapok", "palm", "cactus"),
    *("bush", "fern", "rock", "house", "bridge"),
)
PICTURE = File(".png", ".jpg", ".jpeg", largest=64 << 20)
MODEL = File(".glb", ".gltf", largest=64 << 20)


@dataclass(frozen=True, kw_only=True)
class OwnMaterial:
    KEYS: ClassVar = "name", "albedo"  # what it must have, and what NAME=FILE gives

    name: str | None = option(None, Choice(*MATERIALS), "The material that it replaces")
    albedo: InputFile | None = option(None, PICTURE, "Its colours")
    normal: InputFile | None = option(None, PICTURE, "Green up; flat if not given")
    roughness: InputFile | None = option(None, PICTURE, "Grey; even if not given")
    height: InputFile | None = option(None, PICTURE, "Grey; the albedo's lightness if not given")
    metres: float | None = option(None, Number(0.05, 1000), "Across one repeat")


@dataclass(frozen=True, kw_only=True)
class OwnProp:
    KEYS: ClassVar = "kind", "file"

    kind: str | None = option(None, Choice(*PROPS), "The kind of prop that it replaces")
    file: InputFile | None = option(None, MODEL, "A model in metres that stands on its origin")
    far: InputFile | None = option(None, MODEL, "A simpler one, to show from afar")
    scale: float | None = option(None, Number(1e-4, 1e4), "Multiplies the size of both")


class Replacements(Growing[Any]):
    """Tables, or NAME=FILE. A later one for the same name wins."""

    metavar = "NAME=FILE"

    def __init__(self, table: type[OwnMaterial] | type[OwnProp]) -> None:
        self.table = table
        self.allowed = "NAME=FILE, or tables that each have `{}` and `{}`".format(*table.KEYS)

    def grown(self, before: tuple[Any, ...], source: Source, key: str) -> tuple[Any, ...]:
        value = source.values[key]
        items = value if isinstance(value, list | tuple) else [value]
        return *before, *(self._read(item, source, f"{key} {n}") for n, item in enumerate(items, 1))

    def dump(self, value: tuple[Any, ...]) -> list[dict[str, Any]]:
        return list(map(dumped, value))

    def as_flag(self, item: Any) -> str:
        return "=".join(dumped(item)[key] for key in self.table.KEYS)

    def anchor(self, value: object, folder: Path) -> object:
        """Overridden to say that these can name files; `grown` does the anchoring."""
        return value

    def _read(self, item: object, source: Source, label: str) -> object:
        if isinstance(item, self.table):
            return item
        if isinstance(item, str) and "=" in item:
            item = dict(zip(self.table.KEYS, item.split("=", 1), strict=True))
        if not isinstance(item, Mapping) or any(item.get(key) is None for key in self.table.KEYS):
            raise TerrainError(f"{source.locate(label)}: {self.refuse(item)}")
        return settle(
            self.table, Source(item, lambda key: source.locate(f"{label} {key}"), source.folder)
        )
