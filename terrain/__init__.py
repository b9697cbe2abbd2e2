"""Procedural terrain: one seed is one world, at every size and in every tile."""

from importlib import import_module
from typing import TYPE_CHECKING

from terrain.errors import TerrainError

if TYPE_CHECKING:
    from terrain.api import Terrain, generate
    from terrain.array_tools import erode
    from terrain.figures.api import figure

__version__ = "0.1.0"
__all__ = ["Terrain", "TerrainError", "erode", "figure", "generate"]
_HOMES = {"erode": "terrain.array_tools", "figure": "terrain.figures.api"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'terrain' has no attribute {name!r}")
    home = _HOMES.get(name, "terrain.api")
    return getattr(import_module(home), name)  # on use, so that a command loads only what it needs


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
