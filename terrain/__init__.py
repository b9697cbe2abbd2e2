"""Procedural terrain: one seed is one world, at every size and in every tile."""

from terrain.errors import TerrainError

__version__ = "0.1.0"
__all__ = ["TerrainError"]
