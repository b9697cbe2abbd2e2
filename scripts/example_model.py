"""Writes docs/examples/ridge.tif: made-up ground, stored as a downloaded model would be."""

from pathlib import Path

import numpy as np
import rasterio

import terrain

SIDE, CELL, FLOOR, NO_DATA = 129, 30, 600, 65535

made = terrain.generate(
    seed=5, erode=True, lattice=513, sea=0, extent=4 * (SIDE - 1) * CELL, relief=1500, rivers=False
)
heights = np.rint(made.height[192 : 192 + SIDE, 192 : 192 + SIDE] + FLOOR).astype(np.uint16)
heights[40:43, 80:86] = NO_DATA
with rasterio.open(
    Path(__file__).parent.parent / "docs/examples/ridge.tif",
    "w",
    width=SIDE,
    height=SIDE,
    count=1,
    dtype="uint16",
    nodata=NO_DATA,
    crs="EPSG:32611",
    transform=rasterio.Affine(CELL, 0, 500_000, 0, -CELL, 4_000_000),
    compress="deflate",
    predictor=2,
) as tiff:
    tiff.write(heights, 1)
