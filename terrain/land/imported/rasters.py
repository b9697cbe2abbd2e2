"""Elevation models as GDAL reads them, with all that they declare."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rasterio.enums import ColorInterp, MaskFlags

from terrain.errors import TerrainError, quoted
from terrain.formats import gdal
from terrain.land.imported.pictures import grey_channel, read_picture
from terrain.land.imported.placement import Placement, placed
from terrain.land.imported.reading import Reading, Samples
from terrain.options.kinds import InputFile
from terrain.recipe.elevation_file import network_refusal

STRIP_SAMPLES = 2**21
HIGHEST_GROUND = 12_000  # unsigned numbers that pass this, with no unit, are greys and not metres
PICTURE_DRIVERS = ("GTiff", "PNG", "PNM", "SGI")
UNITS = {
    r"m|met(er|re)s?": 1.0,
    r"us.?(survey.?)?(foot|feet|ft)|(foot|feet|ft).?us": 1200 / 3937,
    r"(international.?)?(foot|feet|ft)": 0.3048,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
}


def read_raster(file: InputFile, reading: Reading) -> Samples:
    try:
        with gdal.opened(file) as dataset:
            if dataset.count or not dataset.subdatasets:
                return _read(file, dataset, reading)
            reading.check_band(file.name, count := len(dataset.subdatasets))
            with gdal.variable(dataset, reading.band or 1) as chosen:
                samples = _read(file, chosen, reading._replace(band=None))
                _say_band(file, samples, reading, count, chosen.name.rpartition(":")[2])
                return samples
    except gdal.PointsAtNetwork as address:
        raise network_refusal(file.name, str(address)) from None


def _read(file: InputFile, dataset: Any, reading: Reading) -> Samples:
    part = reading.part(file.name, dataset.shape)
    reading.check_band(file.name, dataset.count)
    band, placement = reading.band or 1, _placement(dataset, part)
    dtype = np.dtype(dataset.dtypes[band - 1].replace("complex_int16", "complex64"))
    if dtype.kind == "c":
        raise TerrainError(f"{file.name} holds complex values; heights must be real numbers.")
    scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    is_declared = (scale, offset) != (1, 0) or bool(dataset.units[band - 1])
    is_picture = dataset.driver in PICTURE_DRIVERS and dtype.kind == "u" and dtype.itemsize <= 2
    is_colour = dataset.colorinterp[0] == ColorInterp.red and dataset.count >= 3
    is_indexed = dataset.colorinterp[0] == ColorInterp.palette
    is_model = is_declared or placement is not None
    is_plain_tiff = dataset.driver == "GTiff" and dtype == np.uint8 and not reading.band
    if is_plain_tiff and (is_colour or is_indexed or not is_model):
        return replace(read_picture(file, reading), placement=placement)
    reading.check_kind(file.name)

    if is_colour and not reading.band:
        values = grey_channel(file, [_band(dataset, number, part) for number in (1, 2, 3)])
    else:
        values = _band(dataset, band, part)
    samples = Samples(values, dataset.shape, placement=placement, may_be_greys=is_picture)
    bands = dataset.count - (ColorInterp.alpha in dataset.colorinterp)
    if bands > 1 and (reading.band or not is_colour):
        _say_band(file, samples, reading, bands, dataset.descriptions[band - 1])

    structure = dataset.tags(ns="IMAGE_STRUCTURE") | dataset.tags(band, ns="IMAGE_STRUCTURE")
    white = 2 ** int(structure.get("NBITS", 8 * dtype.itemsize)) - 1 if dtype.kind == "u" else 1
    if "MINISWHITE" in structure and _is_inverted(values, white, is_model=is_model):
        np.subtract(white, values, out=values)
        samples.how.append("white is zero")
    if is_picture and not is_declared and (not is_model or _highest(values) > HIGHEST_GROUND):
        samples.white = white
        if is_model and not reading.read_as:
            samples.doubts.append(
                f"{file.name} runs up to {_highest(values):.0f}, so it was read as greys, which "
                "--relief and --sea scale; --read-as metres keeps its numbers."
            )
        if dataset.driver == "PNG" and ColorInterp.alpha in dataset.colorinterp:
            values *= _band(dataset, dataset.count, part) / np.float32(white)
        return samples

    if (scale, offset) != (1, 0):
        for row in values:
            row[:] = row.astype(np.float64) * scale + offset
        samples.how.append(f"scaled by {scale:g}" + f" from {offset:g}" * bool(offset))
        samples.step = abs(scale) if dtype.kind in "iu" else None
    if reading.read_as is None:
        _find_unit(file, dataset, band, samples)
    return samples


def _band(dataset: Any, band: int, part: tuple[slice, slice]) -> NDArray[np.float32]:
    """Read in strips of whole blocks, so that only the kept samples are ever held."""
    rows, columns = (range(each.start, each.stop, each.step) for each in part)
    values = np.empty((len(rows), len(columns)), np.float32)
    block, nodata = dataset.block_shapes[band - 1][0], dataset.nodatavals[band - 1]
    flags = dataset.mask_flag_enums[band - 1]
    is_masked = MaskFlags.per_dataset in flags and not dataset.transform.is_identity
    is_direct = rows.step == 1 and dataset.dtypes[band - 1] in ("float32", "int16", "uint16")
    height = max(1, block * max(1, STRIP_SAMPLES // (block * dataset.width)) // rows.step)
    for start in range(0, len(rows), height):
        wanted, strip = rows[start : start + height], values[start : start + height]
        window = (wanted[0], wanted[-1] + 1), (columns.start, columns.stop)
        kept = np.s_[:: rows.step, :: columns.step]
        stored = dataset.read(band, window=window, out=strip if is_direct else None)[kept]
        with np.errstate(over="ignore"):  # a float64's least value often marks its gaps
            if not is_direct:
                strip[:] = stored
            if nodata is not None:
                np.copyto(strip, np.nan, where=stored == nodata)
        if is_masked:
            strip[dataset.read_masks(band, window=window)[kept] == 0] = np.nan
    return values


def _highest(values: NDArray[np.float32]) -> float:
    """Leaving out 65535, which marks gaps in many a file that does not say so."""
    return float(values.max(where=values < 65535, initial=0))


def _is_inverted(values: NDArray[np.float32], white: int, *, is_model: bool) -> bool:
    """In a file of plain heights, white-is-zero says only how to show them."""
    if white == 1:
        return bool(np.nanmin(values) >= 0 and np.nanmax(values) <= 1)
    return not is_model or _highest(values) > HIGHEST_GROUND


def _placement(dataset: Any, part: tuple[slice, slice]) -> Placement | None:
    transform = dataset.transform
    if transform.is_identity or transform.is_degenerate:
        return None
    rows, columns = (range(each.start, each.stop, each.step) for each in part)
    width, length = columns[-1] - columns[0], rows[-1] - rows[0]
    column, row = columns[0] + 0.5, rows[0] + 0.5
    a, b, c, d, e, f = transform[:6]
    return placed(
        (a * column + b * row + c, d * column + e * row + f),
        (a * width, d * width),
        (b * length, e * length),
        (len(rows), len(columns)),
        dataset.crs.to_wkt() if dataset.crs else None,
    )


def _say_band(
    file: InputFile, samples: Samples, reading: Reading, count: int, name: str | None
) -> None:
    band = f"band {reading.band or 1} of {count}" + (f" ({quoted(name)})" if name else "")
    if reading.band:
        samples.how.append(band)
    else:
        samples.doubts.append(f"{file.name} was read from {band}; --band chooses another.")


def _find_unit(file: InputFile, dataset: Any, band: int, samples: Samples) -> None:
    wkt = dataset.crs.to_wkt() if dataset.crs else ""
    vertical = re.search(r'VERT_?CS\[.*UNIT\["([^"]*)",([0-9.]+)', wkt)
    name = (dataset.units[band - 1] or "").strip()
    known = [metres for words, metres in UNITS.items() if re.fullmatch(words, name.lower())]
    if known:
        samples.unit = known[0]
    elif vertical:
        name, samples.unit = vertical[1], float(vertical[2])
    elif name:
        samples.doubts.append(f"{file.name} is in {quoted(name)}, which was taken for metres.")
    elif wkt and dataset.crs.is_projected and round(dataset.crs.units_factor[1], 4) == 0.3048:
        samples.doubts.append(
            f"{file.name} is mapped in feet, and gives its heights no unit; they were taken for "
            "metres. If they are feet too, give --read-as feet."
        )
    if samples.unit != 1:
        samples.how.append(f"converted from {name}")
    if vertical and ",DOWN]" in wkt[vertical.start() :]:
        samples.unit = -samples.unit
        samples.how.append("converted from depths")
