"""The Python interface: `generate`, and the `Terrain` that it returns."""

import io
import os
import warnings
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from terrain.applicability import check_result, notes_on_reading, without_refused
from terrain.errors import TerrainError, quoted
from terrain.export.save import is_picture
from terrain.keywords import Options
from terrain.layers.catalogue import find_layer
from terrain.lookup import Bounds, Lookup
from terrain.options.declare import Source, declared, dumped, settle
from terrain.options.introspection import with_keywords
from terrain.options.presets import load_preset
from terrain.pipeline import region_of, write_map
from terrain.recipe import Recipe
from terrain.recipe.elevation_file import HeldFile
from terrain.recipe.look import Look
from terrain.recipe.outputs import Outputs
from terrain.region import proportioned
from terrain.request import Request, make_request

if TYPE_CHECKING:
    from PIL.Image import Image

NOTEBOOK_SIZE = 1025


@with_keywords(Recipe)
def generate(preset: str | os.PathLike[str] | None = None, **options: Unpack[Options]) -> "Terrain":
    """A terrain from a preset's name or file, if any, and the options of `terrain gen`.

    Hyphens in an option's name become underscores. `--from` is `from_`, which also takes an array
    or a Pillow image. Bad input raises `TerrainError`, and a guess about a file is a warning.
    """
    request = make_request(None if preset is None else load_preset(preset), Source(options))
    return _warned(Terrain(request))


def _warned(world: "Terrain") -> "Terrain":
    for note in notes_on_reading(world._request.recipe, only_doubts=True):
        warnings.warn(note, stacklevel=3)
    return world


class Terrain:
    """One map, as `generate` returns it. Arrays are [row, column], with row 0 in the north.

    Places are metres east and south, within `bounds`. Each may be a number or an array.
    """

    def __init__(self, request: Request) -> None:
        if not isinstance(request, Request):
            raise TerrainError(
                "a Terrain comes from terrain.generate(); for your own heights, call "
                "terrain.generate(from_=array)."
            )
        self._request = request
        self._region = region_of(request.recipe)
        self._lookup = Lookup(self._region)

    @cached_property
    def height(self) -> NDArray[np.float32]:
        """Metres, with the sea at 0. The array is yours; `with_height` makes a map of it."""
        return self._region.world.heights(self._region.grid)

    @property
    def seed(self) -> int | str:
        return self._request.recipe.seed

    @property
    def metres_per_sample(self) -> float:
        return self._region.spacing

    @property
    def bounds(self) -> Bounds:
        """The places of the outermost samples: west, north, east and south, in metres."""
        return self._lookup.bounds

    @property
    def recipe(self) -> dict[str, Any]:
        """Every option in use, so that `generate(**world.recipe)` makes this map again."""
        recipe, known = self._request.recipe, declared(Recipe)
        keywords = {known[key].field: value for key, value in dumped(recipe).items()}
        if isinstance(recipe.from_, HeldFile):
            keywords["from_"] = recipe.from_.held()
        return keywords

    @property
    def notes(self) -> list[str]:
        """What `from_` was found to hold, and what was guessed about it."""
        return notes_on_reading(self._request.recipe)

    def with_height(self, height: ArrayLike, **options: Unpack[Options]) -> "Terrain":
        """A terrain of these metres, with this one's spacing, seed, look and outputs.

        Further options are those of `generate`, such as `rivers=True`.
        """
        old, file = self._request.recipe, declared(Recipe)["from"].kind.parse_at("height", height)
        if not isinstance(file, HeldFile) or file.suffix != ".npy":
            raise TerrainError("with_height takes an array of metres.")
        names = {each.name for group in (Look, Outputs) for each in fields(group)}
        names = names - {"size", "tile", "georeference"} | {"seed", "roughness", "version"}
        known = declared(Recipe).values()
        values = {each.field: getattr(old, each.field) for each in known if each.field in names}
        kept = dumped(Recipe(**values)) | {"size": None, "palette": old.palette}
        cells = max(*file.held().shape, 2) - 1
        is_same = cells == max(old.size) - 1
        extent = old.extent / 2**old.zoom if is_same else self.metres_per_sample * cells
        request = make_request(
            None, Source(kept | {"extent": extent, "from": file}), Source(options)
        )
        request = replace(request, name=self._request.name, flags=request.flags - kept.keys())
        return _warned(Terrain(request))

    def height_at(self, east: ArrayLike, south: ArrayLike) -> Any:
        """Metres: a sample's own height at its place, and a bilinear blend between samples."""
        return self._lookup.blended("height", east, south)

    def slope_at(self, east: ArrayLike, south: ArrayLike) -> Any:
        """Degrees from level."""
        return self._lookup.blended("slope", east, south)

    def normal_at(self, east: ArrayLike, south: ArrayLike) -> NDArray[np.float64]:
        """Unit vectors along a last axis: east, north and up, as in the `normal` layer."""
        normals: NDArray[np.float64] = self._lookup.blended("normal", east, south)
        normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
        return normals

    def biome_at(self, east: ArrayLike, south: ArrayLike) -> Any:
        """The name of the nearest sample's biome."""
        return self._lookup.biome(east, south)

    def layer(self, name: str) -> NDArray[Any]:
        """Any layer that `--layers` takes, as an array in the layer's own unit."""
        self._warn_if_changed("layer")
        return find_layer(name).of(self._region)

    def features(self, kind: str | None = None) -> list[dict[str, Any]]:
        """The GeoJSON features of features.geojson: those of one kind, such as "town", or all."""
        from terrain.export.features import geojson_features

        return list(geojson_features(self._region, kind))

    def image(self) -> "Image":
        """The coloured map, as in map.png."""
        from PIL import Image

        self._warn_if_changed("image")
        scale = self._request.recipe.scale
        pixels = find_layer("map").of(self._region)
        return Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1) if scale > 1 else pixels)

    def save(
        self,
        folder: str | os.PathLike[str],
        *,
        export: str | Sequence[str] | None = None,
        layers: str | Sequence[str] | None = None,
    ) -> list[Path]:
        """Write what `terrain gen -o` would, and return the paths. A .png gets the map alone."""
        path, given = _destination(folder), {"export": export, "layers": layers}
        if is_picture(path):
            check_result("picture", Source({key: value or None for key, value in given.items()}))
        checked = settle(Outputs, Source(given))
        changes = {key: getattr(checked, key) for key, value in given.items() if value is not None}
        recipe = without_refused(replace(self._request.recipe, **changes))
        region = replace(self._region, recipe=recipe) if changes else self._region
        self._warn_if_changed("save")
        saved = write_map(replace(self._request, recipe=recipe), path, region)
        told = self.notes
        for note in saved.notes:
            if note not in told:
                warnings.warn(note, stacklevel=2)
        return [path] if is_picture(path) else [path / name for name in saved.files]

    def _warn_if_changed(self, method: str) -> None:
        if "height" in vars(self) and not np.array_equal(self.height, self._region.heights()):
            warnings.warn(
                f"{method}() uses the ground as it was made, not your changes to .height; "
                f"call world.with_height(world.height).{method}() for those.",
                stacklevel=3,
            )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.height, dtype, copy=copy)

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


def _destination(folder: object) -> Path:
    if not isinstance(folder, str | os.PathLike) or not isinstance(os.fspath(folder), str):
        raise TerrainError(f"cannot save to {quoted(folder)}; give a folder, or a .png file.")
    if not folder:
        raise TerrainError("cannot save to an empty name; '.' is the current folder.")
    return Path(os.path.expanduser(folder))  # noqa: PTH111, as Path's raises for an unknown user
