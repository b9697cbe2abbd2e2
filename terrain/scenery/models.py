"""The library of props: several models of each kind, made from the seed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.draw.palette import Colour, Palette
from terrain.formats.models import Material, Part
from terrain.formats.palettes import load_palette
from terrain.formats.png import png_bytes
from terrain.recipe import Recipe
from terrain.recipe.assets import OwnProp
from terrain.scenery.colours import Array, tinted
from terrain.scenery.materials import GROUNDS
from terrain.scenery.props import buildings, plants, trees
from terrain.scenery.props.mesh import Sketch
from terrain.scenery.textures.atlas import atlas

VARIANTS = 3
CUTOFF = 0.4  # under a half, as leaves thin out in the smaller mipmaps


class Species(NamedTuple):
    grow: Callable[[Generator, Array], Sketch]
    colour: Colour  # under the natural palette
    swatches: tuple[float | None, ...] = (0.12, 0.2, 0.28)  # on the palette, for each variant
    pull: float = 0.8


SPECIES = {
    "oak": Species(partial(trees.branching, trees.OAK), (86, 116, 56)),
    "birch": Species(partial(trees.branching, trees.BIRCH), (112, 136, 62), (0.06, 0.1, 0.16)),
    "spruce": Species(trees.spruce, (66, 94, 54), pull=0.25),
    "pine": Species(partial(trees.branching, trees.PINE), (72, 104, 58), pull=0.25),
    "acacia": Species(partial(trees.branching, trees.ACACIA), (106, 126, 58), pull=0.3),
    "kapok": Species(partial(trees.branching, trees.KAPOK), (68, 116, 48), pull=0.5),
    "palm": Species(plants.palm, (96, 132, 52), pull=0.3),
    "cactus": Species(plants.cactus, (92, 122, 76), pull=0.1),
    "bush": Species(partial(trees.branching, trees.BUSH), (80, 108, 54), pull=0.6),
    "fern": Species(plants.fern, (88, 130, 54), pull=0.6),
    "rock": Species(plants.rock, (138, 133, 124), (None,) * 4),
    "grass": Species(partial(plants.tuft, "grass"), GROUNDS["grass"].colour, (0.1,)),
    "flowers": Species(partial(plants.tuft, "flowers"), GROUNDS["grass"].colour, (0.1,)),
}
COUNTS = {kind: len(species.swatches) for kind, species in SPECIES.items()} | {
    "house": buildings.HOUSE_STYLES * buildings.STOREYS,
    "bridge": VARIANTS,
}
FIRST = {kind: sum(list(COUNTS.values())[:at]) for at, kind in enumerate(COUNTS)}
KIND_OF = tuple(kind for kind, count in COUNTS.items() for _ in range(count))


class Model(NamedTuple):
    name: str
    kind: str
    near: tuple[Part, ...]
    far: tuple[Part, ...]  # none, if it is too small to see from afar
    solid: Floats  # the corners of the triangles that a walker bumps into

    def levels(self) -> list[Part]:
        """Named as engines expect of levels of detail."""
        return [
            part._replace(name=f"{self.name}_LOD{level}")
            for level, parts in enumerate((self.near, self.far))
            for part in parts
        ]


def prop_models(recipe: Recipe) -> tuple[Model, ...]:
    """A kind's models start at FIRST[kind]."""
    models = memoized(_our_models, recipe.seed, load_palette(recipe.palette))
    own = {each.kind: each for each in recipe.prop or ()}
    return tuple(_replaced(each, own[each.kind]) if each.kind in own else each for each in models)


def own_parts(own: OwnProp) -> list[tuple[Part, ...]]:
    """From near, and from afar."""
    from terrain.scenery.own import read_model

    files = [each for each in (own.file, own.far or own.file) if each]
    return [memoized(read_model, file, str(own.kind), own.scale or 1) for file in files]


def _replaced(model: Model, own: OwnProp) -> Model:
    """A walker meets a tree at our trunk, and anything else at its own triangles."""
    near, far = own_parts(own)
    solid = model.solid
    if model.kind in ("rock", "house", "bridge"):
        solid = np.concatenate([part.positions[part.triangles] for part in far])
    return model._replace(near=near, far=far if own.far or model.far else (), solid=solid)


def _our_models(seed: int | str, palette: Palette) -> tuple[Model, ...]:
    material, models = memoized(_material), []
    for index, kind in enumerate(KIND_OF):
        number = index - FIRST[kind]
        name = f"{kind}-{number}"
        chance = np.random.default_rng(list(f"{name}/{seed}".encode()))
        if species := SPECIES.get(kind):
            colour = tinted(species.colour, palette, species.swatches[number], species.pull)
            sketch = species.grow(chance, colour)
        else:
            sketch = (buildings.house if kind == "house" else buildings.bridge)(number, chance)
        near, far = sketch.near.parts(name, material), sketch.far.parts(f"{name}-far", material)
        models.append(Model(name, kind, near, far, sketch.solid.faces()))
    return tuple(models)


def _material() -> Material:
    return Material("props", colour_png=png_bytes(atlas()), cutoff=CUTOFF)
