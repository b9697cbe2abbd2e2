"""Notes on picture and climate flags that nothing written depends on.

A preset may set these for a layer that is asked for later, so only flags get a note.
"""

from collections.abc import Iterable, Iterator, Mapping

from terrain.formats.palettes import load_palette
from terrain.recipe import Recipe

_CLIMATE_READERS = {"temperature", "moisture", "biome", "scatter"}
_NEEDS = {
    "sun": "--shade or --layers render",
    "camera": "--layers render",
    **dict.fromkeys(("latitude", "wind", "rain"), "--palette biome, a climate layer or scatter"),
}


def note_idle_flags(flags: Mapping[str, object], recipes: Iterable[Recipe]) -> None:
    idle = {key for key in _NEEDS if flags.get(key) is not None}
    for recipe in recipes if idle else ():
        idle.difference_update(_read_by(recipe))
    for key in sorted(idle):
        print(f"Note: --{key} had no effect; it needs {_NEEDS[key]}.")


def _read_by(recipe: Recipe) -> Iterator[str]:
    palette, outputs = load_palette(recipe.palette), {*recipe.layers, *recipe.export}
    if "render" in outputs:
        yield from ("sun", "camera")
    if palette.shaded if recipe.shade is None else recipe.shade:
        yield "sun"
    if palette.biomes or outputs & _CLIMATE_READERS:
        yield "latitude"
    if palette.biomes or outputs & _CLIMATE_READERS - {"temperature"}:
        yield from ("wind", "rain")
