"""What a layer is: values for a region, and the way they are stored in a PNG."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.formats.png import write_png
from terrain.region import UINT16_MAX, Region


@dataclass(frozen=True)
class Layer:
    """The functions are given one band of a map at a time, unless `whole` is set."""

    values: Callable[[Region], NDArray[Any]]  # what `Terrain.layer` returns
    pixels: Callable[[Region], NDArray[Any]] | None = None  # uint8 or uint16; else the values
    describe: Callable[[Region], dict[str, Any]] = lambda region: {}  # for terrain.json
    colours: Callable[[Region], Sequence[tuple[int, int, int]]] = lambda region: ()  # if indexed
    whole: bool = False  # a picture with a size of its own

    def of(self, region: Region) -> NDArray[Any]:
        return self.values(region) if self.whole else region.gather(self.values, "Making a layer")

    def write(self, stream: BinaryIO, region: Region, task: str, scale: int = 1) -> None:
        pixels = self.pixels or self.values
        region.heights()  # once, before threads ask for bands of them
        if self.whole:
            picture = pixels(region)
            write_png(stream, picture.shape[:2], lambda start, stop: picture[start:stop], task=task)
            return
        write_png(
            stream,
            region.shape,
            lambda start, stop: pixels(region.band(start, stop)),
            colours=self.colours(region),
            scale=scale,
            task=task,
        )


def measurement(
    values: Callable[[Region], Floats],
    unit: str,
    span: Callable[[Region], tuple[float, float]],
) -> Layer:
    """A 16-bit grey layer. Its span must come from the recipe, so that tiles agree."""

    def pixels(region: Region) -> NDArray[np.uint16]:
        low, high = span(region)
        scaled = (values(region) - np.float32(low)) * np.float32(UINT16_MAX / (high - low))
        # The faintest trace must not read as none: in `water`, 0 means dry.
        return np.where(scaled > 0, np.rint(scaled).clip(1, UINT16_MAX), 0).astype(np.uint16)

    def describe(region: Region) -> dict[str, Any]:
        low, high = span(region)
        return {"unit": unit, "min": low, "max": high}

    return Layer(values, pixels, describe)
