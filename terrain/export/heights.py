"""Plain height formats. All put the north row first."""

from typing import Any

import numpy as np

from terrain.export.catalogue import Export
from terrain.export.places import Frame
from terrain.formats import terrain_rgb
from terrain.formats.folder import Folder
from terrain.formats.png import write_png
from terrain.region import Region
from terrain.strips import map_strips

_PIXEL_SCALE, _TIE_POINT, _GEO_KEYS = 33550, 33922, 34735
# GeoTIFF 1.1.0 with two keys: each pixel is an area, and the unit is the metre.
_PLAIN_METRES = (1, 1, 0, 2, 1025, 0, 1, 1, 3076, 0, 1, 9001)


def _write_npy(region: Region, folder: Folder) -> dict[str, Any]:
    with folder.open(name := "height.npy") as stream:
        np.save(stream, region.heights())
    return {"file": name}


def _write_raw(region: Region, folder: Folder) -> dict[str, Any]:
    def rows(start: int, stop: int) -> bytes:
        return region.band(start, stop).quantized().astype("<u2").tobytes()

    region.heights()
    with folder.open(name := "height.raw") as stream:
        stream.writelines(map_strips(rows, *region.shape, f"Writing {name}"))
    return {"file": name, "bits": 16, "byte_order": "little", "first_row": "north"}


def _write_exr(region: Region, folder: Folder) -> dict[str, Any]:
    from terrain.formats.exr import write_exr

    with folder.open(name := "height.exr") as stream:
        write_exr(stream, region.heights())
    return {"file": name}


def _write_tiff(region: Region, folder: Folder) -> dict[str, Any]:
    if region.recipe.georeference:
        return _write_placed_tiff(region, folder)
    import tifffile

    (east, south), spacing = region.origin, region.spacing
    # The first sample is the centre of its pixel; y runs north, as a GIS expects.
    corner = (0, 0, 0, east - spacing / 2, spacing / 2 - south, 0)
    with folder.open(name := "height.tiff") as stream:
        tifffile.imwrite(
            stream,
            iter(region.heights()),
            shape=region.shape,
            dtype="<f4",
            photometric="minisblack",
            rowsperstrip=16,
            metadata=None,
            software="terrain",
            extratags=[
                (_PIXEL_SCALE, "d", 3, (spacing, spacing, 0), True),
                (_TIE_POINT, "d", 6, corner, True),
                (_GEO_KEYS, "H", len(_PLAIN_METRES), _PLAIN_METRES, True),
            ],
        )
    return {"file": name}


def _write_placed_tiff(region: Region, folder: Folder) -> dict[str, Any]:
    """In the coordinates of the --from file, whose pixels need not be square."""
    from rasterio import Affine, MemoryFile

    frame, (east, south), spacing = Frame(region), region.origin, region.spacing
    (rows, columns), west, north = region.shape, east - spacing / 2, south - spacing / 2
    corner = np.array(frame.point(west, north))
    across = (frame.point(west + columns * spacing, north) - corner) / columns
    down = (frame.point(west, north + rows * spacing) - corner) / rows
    transform = Affine(*np.stack((across, down, corner), axis=1).ravel())
    layout = {"width": columns, "height": rows, "count": 1, "dtype": "float32"}
    with MemoryFile() as memory, folder.open(name := "height.tiff") as stream:
        with memory.open(driver="GTiff", crs=frame.crs(), transform=transform, **layout) as tiff:
            tiff.write(region.heights() + np.float32(frame.sea_level), 1)
            tiff.units = ("metre",)
        stream.write(memory.getbuffer())
    return {"file": name}


def _write_terrain_rgb(region: Region, folder: Folder) -> dict[str, Any]:
    heights, lowest = region.heights(), region.extremes[0]
    with folder.open(name := f"{terrain_rgb.STEM}.png") as stream:
        write_png(
            stream,
            region.shape,
            lambda start, stop: terrain_rgb.encoded(heights[start:stop]),
            task=f"Writing {name}",
        )
    if lowest >= terrain_rgb.LOWEST_METRES:
        return {"file": name}
    note = f"{name} is clipped at -10000 m, where Terrain-RGB ends; the map reaches {lowest:.0f} m."
    return {"file": name, "notes": [note]}


NPY = Export(_write_npy)
RAW = Export(_write_raw)
EXR = Export(_write_exr)
TIFF = Export(_write_tiff)
TERRAIN_RGB = Export(_write_terrain_rgb)
