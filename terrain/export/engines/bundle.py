"""What the engines' folders have in common: a size that suits, pictures, and the instructions."""

from collections.abc import Callable, Iterable
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.draw.relief import Pixels
from terrain.formats.folder import Folder
from terrain.formats.png import write_png_array
from terrain.land.quadtree.grid import linear_weights, stretched
from terrain.layers.layer import Layer
from terrain.layers.splat import SPLAT, weights_from
from terrain.region import Region, proportioned

TEMPLATES = Path(__file__).parent / "templates"
MOST_LATTICE_POINTS = 2**27  # eight times Unity's largest heightmap


def nearest_cells(size: tuple[int, int], choices: Iterable[int]) -> int:
    """Of the counts that an engine takes along the longer side; the finer of two as near."""
    return min(choices, key=lambda cells: (abs(cells + 1 - max(size)), -cells))


def size_notes(engine: str, region: Region, size: tuple[int, int]) -> list[str]:
    if size == region.recipe.size:
        return []
    asked, made = ("x".join(map(str, each)) for each in (region.recipe.size, size))
    return [f"{engine} does not take {asked}, so its folder holds the same ground at {made}."]


def sides(region: Region) -> tuple[float, float]:
    """Metres from west to east, and from north to south."""
    rows, columns = region.shape
    return (columns - 1) * region.spacing, (rows - 1) * region.spacing


def heightmap(region: Region, size: tuple[int, int]) -> tuple[NDArray[np.uint16], float, float]:
    """The 16-bit heights at `size`, and the metres that 0 and 65535 stand for.

    Land is refined as finely both ways as the closer samples need. For a thin map that is far
    more points than the picture has, so it is made in square cells and stretched.
    """
    across, down = (side - 1 for side in region.recipe.size)
    fineness = max((size[0] - 1) / across, (size[1] - 1) / down)
    if across * down * fineness**2 <= MOST_LATTICE_POINTS:
        fitted = region.resized(size)
        return fitted.quantized(), *fitted.height_range
    fitted = region.resized(proportioned(region.recipe.size, max(size) - 1))
    return _stretched(fitted.quantized()[..., None], size)[..., 0], *fitted.height_range


def picture(layer: Layer, region: Region, size: tuple[int, int] | None = None) -> Pixels:
    """A layer's pixels. Another `size` stretches them, corner to corner."""
    pixels = region.gather(layer.pixels or layer.values, "Drawing for the engine")
    if size is None or size[::-1] == region.shape:
        return pixels
    if layer is SPLAT:
        return weights_from(_stretched(pixels.cumsum(axis=-1, dtype=np.uint8), size))
    return _stretched(pixels, size)


def png_writer(folder: Folder, engine: str) -> Callable[[str, NDArray[Any]], None]:
    def write(name: str, pixels: NDArray[Any]) -> None:
        with folder.open(f"{engine}/{name}") as stream:
            write_png_array(stream, pixels)

    return write


def filled(template: str, **values: object) -> str:
    text = (TEMPLATES / template).read_text(encoding="utf-8")
    return Template(text).substitute({key: _typed(value) for key, value in values.items()})


def rounded(*numbers: float) -> list[float]:
    """To as many digits as an engine's float can use, so that they are short to type."""
    return [float(f"{number:.8g}") + 0 for number in numbers]


def _typed(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_typed, value))
    return np.format_float_positional(value, trim="-") if isinstance(value, float) else str(value)


def _stretched(pixels: NDArray[Any], size: tuple[int, int]) -> NDArray[Any]:
    width, height = size
    result = np.empty((height, width, pixels.shape[-1]), pixels.dtype)
    for channel in range(pixels.shape[-1]):
        values = pixels[..., channel].astype(np.float32)
        values = stretched(values, (height, width), wrap=False, weights=linear_weights)
        result[..., channel] = np.rint(values)
    return result
