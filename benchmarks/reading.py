"""CPU time to read a 4097 GeoTIFF, beside rasterio's own."""

import tempfile
import time
from pathlib import Path

import numpy as np
import rasterio

from terrain.land.imported.grids import read_model
from terrain.land.imported.reading import Reading
from terrain.recipe.elevation_file import ElevationFile

SIDE, RUNS = 4097, 15
PLACE = {"crs": "EPSG:32611", "transform": rasterio.Affine(30, 0, 5e5, 0, -30, 4e6)}
FORMS = {
    "Float32": {"dtype": "float32"},
    "Float32, LZW": {"dtype": "float32", "compress": "lzw", "tiled": True},
    "Int16, Deflate": {"dtype": "int16", "compress": "deflate", "nodata": -32768},
}


def ours(path):
    read_model(ElevationFile().parse(path), Reading())


def theirs(path):
    with rasterio.open(path) as dataset:
        dataset.read(1)


def seconds(read, path):
    start = time.process_time()
    read(path)
    return time.process_time() - start


rows, columns = np.ogrid[:SIDE, :SIDE]
heights = 900 + 400 * np.sin(columns / 300) * np.cos(rows / 200)
heights += np.random.default_rng(1).random(heights.shape)
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "model.tif")
    for name, form in FORMS.items():
        with rasterio.open(path, "w", width=SIDE, height=SIDE, count=1, **PLACE, **form) as tiff:
            tiff.write(heights.astype(form["dtype"]), 1)
        turns = [(seconds(ours, path), seconds(theirs, path)) for _ in range(RUNS)]
        a, b = map(min, zip(*turns, strict=True))
        print(f"| {name} | {a:.2f} s | {b:.2f} s | {a / b:.1f} |")
