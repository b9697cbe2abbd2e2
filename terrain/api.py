"""The Python interface: `generate`, and the `Terrain` that it returns."""

import io
import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from terrain.applicability import check_result, without_refused
from terrain.export.save import is_picture
from terrain.layers.catalogue import find_layer
from terrain.options.declare import Source, settle
from terrain.options.presets import load_preset
from terrain.pipeline import region_of, write_map
from terrain.recipe.outputs import Outputs
from terrain.region import proportioned
from terrain.request import Request, make_request

if TYPE_CHECKING:
    from PIL.Image import Image

NOTEBOOK_SIZE = 1025


def generate(preset: str | os.PathLike[str] | None = None, **options: Any) -> "Terrain":
    """A terrain from a preset's name or file, if any, and the options of `terrain gen`.

    Hyphens in an option's name become underscores, and `--from` is `from_`. Bad input raises
    `TerrainError`.
    """
    return Terrain(make_request(None if preset is None else load_preset(preset), Source(options)))


class Terrain:
    """One map, as `generate` returns it. Arrays are [row, column], with row 0 in the north."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._region = region_of(request.recipe)

    @cached_property
    def height(self) -> NDArray[np.float32]:
        """Metres, with the sea at 0. The array is yours: changing it changes nothing else."""
        return self._region.world.heights(self._region.grid)

    @property
    def seed(self) -> int | str:
        return self._request.recipe.seed

    @property
    def metres_per_sample(self) -> float:
        return self._region.spacing

    def layer(self, name: str) -> NDArray[Any]:
        """Any layer that `--layers` takes, as an array in the layer's own unit."""
        return find_layer(name).of(self._region)

    def image(self) -> "Image":
        """The coloured map, as in map.png."""
        from PIL import Image

        scale = self._request.recipe.scale
        pixels = self.layer("map")
        return Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1) if scale > 1 else pixels)

    def save(
        self,
        folder: str | os.PathLike[str],
        *,
        export: str | Sequence[str] | None = None,
        layers: str | Sequence[str] | None = None,
    ) -> list[Path]:
        """Write what `terrain gen -o` would, and return the paths. A .png gets the map alone."""
        path, given = Path(folder), {"export": export, "layers": layers}
        if is_picture(path):
            check_result("picture", Source({key: value or None for key, value in given.items()}))
        checked = settle(Outputs, Source(given))
        changes = {key: getattr(checked, key) for key, value in given.items() if value is not None}
        recipe = without_refused(replace(self._request.recipe, **changes))
        region = replace(self._region, recipe=recipe) if changes else self._region
        saved = write_map(replace(self._request, recipe=recipe), path, region)
        for note in saved.notes:
            warnings.warn(note, stacklevel=2)
        return [path] if is_picture(path) else [path / name for name in saved.files]

    def __repr__(self) -> str:
        rows, columns = self._region.shape
        return f"<Terrain {self._request.name}, seed {self.seed!r}, {columns}x{rows}>"

    def _repr_png_(self) -> bytes:
        region, size = self._region, self._request.recipe.size
        if max(size) > NOTEBOOK_SIZE:
            region = region.resized(proportioned(size, NOTEBOOK_SIZE - 1))
        stream = io.BytesIO()
        find_layer("map").write(stream, region, "Drawing", region.recipe.scale)
        return stream.getvalue()
