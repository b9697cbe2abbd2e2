"""Procedural terrain: one seed is one world, at every size and in every tile."""

from typing import TYPE_CHECKING

from terrain.errors import TerrainError

if TYPE_CHECKING:
    from terrain.api import Terrain, generate

__version__ = "0.1.0"
__all__ = ["Terrain", "TerrainError", "generate"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'terrain' has no attribute {name!r}")
    from terrain import api  # on use, so that a command loads only what it needs

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
