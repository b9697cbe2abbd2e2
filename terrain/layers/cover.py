"""What edits do to the land's cover: painted biomes and trees, sand, and the snow line."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels, painted
from terrain.land.curves import smoothstep
from terrain.recipe.biomes import Biome
from terrain.recipe.edits.edit import Edit
from terrain.recipe.splat import BEACH
from terrain.region import Region

if TYPE_CHECKING:
    from terrain.land.edits.cover import Where

E = TypeVar("E", bound=Edit)
SAND = np.float32(1e-4)  # of a beach's heights, as the palette sees them
STRAND_HEIGHT = np.float32(3)  # metres, up to which sand runs on beyond a beach's outline
NEW_SEA = 0.15  # of the highest peak: the deepest colour of a sea in a world that had none


def cover_heights(region: Region, heights: Floats | None = None) -> Floats:
    """The heights that choose colours and materials. Those given may have a margin.

    An edit never stretches the palette over the whole world. So one that is taller than the world
    runs through the colours by itself, and a beach stays in the lowest.
    """
    heights = region.heights() if heights is None else heights
    highest, edits = region.world.surface.highest, region.world.ground.edit or ()
    tall = tuple(edit for edit in edits if _summit(edit) > highest > 0)
    beaches = tuple(edit for edit in edits if edit.kind == "beach")
    if not (tall or beaches):
        return heights
    ceiling, margin = np.ones_like(heights), (len(heights) - region.shape[0]) // 2
    for edit, where, share in _covers(region, tall, margin):
        own = 1 + share * np.float32(_summit(edit) / highest - 1)
        ceiling[where] = np.maximum(ceiling[where], own)
    shrink = np.reciprocal(ceiling, out=ceiling) if tall else ceiling
    for _, where, share in _covers(region, beaches, margin):
        is_low = smoothstep(2 - heights[where] * 2 / STRAND_HEIGHT)
        sand = np.maximum(smoothstep(share * 6 - 5), smoothstep(share * 2) * is_low)
        shrink[where] *= np.maximum(1 - sand, SAND)
    shrink *= heights
    return np.minimum(shrink, heights, out=shrink)  # the sea is left as it is


def paint_new_sea(colours: Pixels, region: Region, palette: Palette) -> None:
    """The table of colours of a world with no sea has none for an edit's sea or sand."""
    surface = region.world.surface
    if region.world.ground.edit and surface.lowest >= 0:
        heights = cover_heights(region)
        low = heights <= min(surface.lowest, BEACH * surface.highest) / 2
        shares = heights[low] / np.float32(max(NEW_SEA * surface.highest, 1e-3))
        colours[low, :3] = np.rint(palette.at(shares))


def paint_biomes(indices: NDArray[np.uint8], region: Region, biomes: tuple[Biome, ...]) -> None:
    """In place."""
    for number, where, share in _painted_biomes(region, biomes):
        indices[where][share >= 0.5] = number


def paint_biome_colours(colours: Pixels, region: Region, biomes: tuple[Biome, ...]) -> None:
    """In place."""
    for number, where, share in _painted_biomes(region, biomes):
        painted(colours[where], biomes[number].colour, share)


def painted_trees(region: Region, usual: Floats, at: tuple[NDArray[np.intp], ...]) -> Floats:
    """The share of places with a tree at some samples, given their biomes' `usual` ones."""
    paints = tuple(each for each in region.world.ground.painting_edits if each.trees is not None)
    if not paints:
        return usual
    kept, added = np.ones(region.shape, np.float32), np.zeros(region.shape, np.float32)
    for paint, where, share in _covers(region, paints):
        assert paint.trees is not None
        kept[where] *= 1 - share
        added[where] += (np.float32(paint.trees) - added[where]) * share
    return usual * kept[at] + added[at]


def _painted_biomes(
    region: Region, biomes: tuple[Biome, ...]
) -> Iterator[tuple[int, "Where", Floats]]:
    names = [biome.name for biome in biomes]
    paints = tuple(each for each in region.world.ground.painting_edits if each.biome is not None)
    for paint, where, share in _covers(region, paints):
        assert paint.biome is not None
        yield names.index(paint.biome), where, share


def _summit(edit: Edit) -> float:
    is_raised = edit.kind in ("mountain", "ridge", "crater", "land")
    return (getattr(edit, "height", None) or 0) if is_raised else 0


def _covers(
    region: Region, edits: tuple[E, ...], margin: int = 0
) -> Iterator[tuple[E, "Where", Floats]]:
    if edits:
        from terrain.land.edits.cover import Covers  # brings in Numba
        from terrain.land.edits.frame import Frame

        world = region.world
        frame = Frame.of(world.ground, world.outline, world.surface.home)
        covers = memoized(Covers, frame, edits).over(region.grid.grown(margin))
        yield from ((cast(E, edit), where, share) for edit, where, share in covers)
