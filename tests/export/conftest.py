import json
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import terrain
from terrain.recipe.outputs import EXPORTS

SPACING = 50.0
PLAIN, MARK, SEA_FLOOR = 40.0, 900.0, -200.0


class Saved(NamedTuple):
    folder: Path
    heights: np.ndarray
    about: dict


class Marker(NamedTuple):
    """A 65x33 map: an upright L in the north-west, and sea in the south-east corner."""

    saved: Saved
    width: float = 64 * SPACING
    length: float = 32 * SPACING

    def places(self):
        """Metres east and south, and the height there. No flip or turn keeps them all."""
        for row, column, height in (
            (6, 10, MARK),  # the top of the stem
            (18, 10, MARK),  # the heel
            (18, 24, MARK),  # the toe
            (6, 24, PLAIN),  # inside the angle
            (28, 10, PLAIN),
            (6, 54, PLAIN),
            (27, 54, SEA_FLOOR),
        ):
            yield column * SPACING, row * SPACING, height

    def check(self, height_at, within):
        for east, south, height in self.places():
            assert height_at(east, south) == pytest.approx(height, abs=within), (east, south)


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Makes a terrain and saves it in a folder of its own."""

    def saved(*preset, seed=7, **options):
        world, folder = (
            terrain.generate(*preset, seed=seed, **options),
            tmp_path_factory.mktemp("map"),
        )
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # they are the notes
            world.save(folder)
        return Saved(folder, world.height, json.loads((folder / "terrain.json").read_text()))

    return saved


@pytest.fixture(scope="session")
def grid_file(tmp_path_factory):
    def grid_file(heights):
        path = tmp_path_factory.mktemp("grid") / "grid.npy"
        np.save(path, heights)
        return path

    return grid_file


@pytest.fixture(scope="session")
def marker(saved, grid_file):
    heights = np.full((33, 65), PLAIN)
    heights[3:22, 7:14] = heights[15:22, 7:28] = MARK
    heights[22:, 46:] = SEA_FLOOR
    options = {"extent": 64 * SPACING, "size": (65, 33), "roughness": 0, "mesh_error": 0.5}
    return Marker(saved(from_=grid_file(heights), export=EXPORTS, scatter_spacing=50, **options))
