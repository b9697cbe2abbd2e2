"""Ground materials: pictures that tile, tinted by the palette."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain.cache import memoized
from terrain.draw.palette import Colour, Palette
from terrain.draw.relief import Pixels
from terrain.formats.models import unit
from terrain.formats.palettes import load_palette
from terrain.recipe import Recipe
from terrain.recipe.assets import MATERIALS as MATERIALS
from terrain.recipe.assets import OwnMaterial
from terrain.scenery.colours import Array, as_bytes, linear, sandy, shown, tinted
from terrain.scenery.textures import ground
from terrain.scenery.textures.canvas import Canvas

USUAL_SIZE, OWN_SIZE = 512, 1024
FLAT = (128, 128, 255)
SMOOTHER_ON_TOP = 0.12  # wear polishes what stands out


class Ground(NamedTuple):
    paint: Callable[[Canvas], None]
    metres: float  # across one repeat
    relief: float  # metres from the height map's black to its white
    roughness: float
    colour: Colour  # the mean, under the natural palette
    swatch: float | None  # the place on a palette's land that tints it; None is its rock
    pull: float = 0.8


GROUNDS = {
    "grass": Ground(ground.grass, 3, 0.015, 0.95, (96, 116, 58), 0.1),
    "forest": Ground(ground.forest, 3.5, 0.025, 0.95, (86, 78, 46), 0.26, 0.5),
    "dirt": Ground(ground.dirt, 3, 0.05, 0.97, (112, 98, 74), 0.5, 0.5),
    "sand": Ground(ground.sand, 3, 0.04, 0.9, (186, 174, 146), 0),
    "gravel": Ground(ground.gravel, 3, 0.06, 0.85, (118, 116, 106), None),
    "rock": Ground(ground.rock, 9, 0.55, 0.85, (116, 114, 108), None),
    "snow": Ground(ground.snow, 5, 0.16, 0.6, (208, 214, 222), 1, 0.15),
    "road": Ground(ground.road, 3, 0.04, 0.95, (152, 134, 106), 0.5, 0.3),
}


class Textures(NamedTuple):
    name: str
    metres: float  # across one repeat
    albedo: Pixels  # sRGB
    normal: Pixels  # green is up
    roughness: Pixels
    height: Pixels

    def pictures(self) -> dict[str, Pixels]:
        """By the names of their files."""
        return {f"{self.name}-{part}.png": getattr(self, part) for part in self._fields[2:]}


def materials_of(recipe: Recipe, size: int | None = None) -> list[Textures]:
    """In the order of MATERIALS, and all of one size."""
    size = size or (OWN_SIZE if recipe.material else USUAL_SIZE)
    palette = load_palette(recipe.palette)
    own = {each.name: each for each in recipe.material or ()}
    return [
        memoized(_own_material, name, own[name], size)
        if name in own
        else memoized(make_material, name, palette, size)
        for name in MATERIALS
    ]


def _own_material(name: str, own: OwnMaterial, size: int) -> Textures:
    from terrain.scenery.own import read_texture

    assert own.albedo is not None
    flat, even = (
        np.full((size, size, 3), FLAT, np.uint8),
        np.full((size, size), GROUNDS[name].roughness),
    )
    return Textures(
        name,
        own.metres or GROUNDS[name].metres,
        read_texture(own.albedo, "RGB", size),
        read_texture(own.normal, "RGB", size) if own.normal else flat,
        read_texture(own.roughness, "L", size) if own.roughness else as_bytes(even),
        read_texture(own.height or own.albedo, "L", size),
    )


def make_material(name: str, palette: Palette, size: int) -> Textures:
    kind, (colour, height) = GROUNDS[name], memoized(_painted, name, size)
    if name == "sand":
        mean = linear(sandy(kind.colour, palette))
    else:
        mean = linear(tinted(kind.colour, palette, kind.swatch, kind.pull))
    return Textures(
        name,
        kind.metres,
        shown(colour * mean),
        normal_map(height * (kind.relief * size / kind.metres)),
        as_bytes(kind.roughness - SMOOTHER_ON_TOP * (height - 0.5)),
        as_bytes(height),
    )


def normal_map(heights: Array) -> Pixels:
    """Of a picture that tiles. The heights are in pixels."""
    south, east = ((np.roll(heights, -1, axis) - np.roll(heights, 1, axis)) / 2 for axis in (0, 1))
    return as_bytes(unit(np.stack((-east, south, np.ones_like(east)), axis=-1)) / 2 + 0.5)


def _painted(name: str, size: int) -> tuple[Array, Array]:
    canvas = Canvas(size, name)
    GROUNDS[name].paint(canvas)
    mean = canvas.colour.mean(axis=(0, 1), dtype=np.float64).astype(np.float32)
    return canvas.colour / mean, canvas.height.clip(0, 1)
