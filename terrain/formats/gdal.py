"""Opens a raster with GDAL from bytes in memory, by drivers that read nothing but those bytes."""

import re
import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader, MemoryFile

from terrain.errors import TerrainError
from terrain.options.kinds import InputFile

# GDAL's other drivers are for web services, catalogues of other files, or satellites' products.
DRIVERS = (
    *("GTiff", "HFA", "GPKG", "netCDF", "HDF5", "HDF5Image", "BAG", "GRIB", "JP2OpenJPEG"),
    *("AAIGrid", "GRASSASCIIGrid", "ISG", "GXF", "ZMap", "GSAG", "GSBG", "GS7BG"),
    *("SRTMHGT", "DTED", "USGSDEM", "JDEM", "ACE2", "SIGDEM", "BYN", "GTX", "BLX"),
    *("EHdr", "ENVI", "GenBin", "AIG", "SAGA", "RST", "RRASTER", "PCRaster", "NWT_GRD", "RMF"),
    *("BT", "HF2", "Terragen", "Leveller", "PNG", "PNM", "SGI", "KRO", "FITS"),
    *("ISIS2", "ISIS3", "PDS", "VICAR"),
)
SETTINGS = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",
    "GDAL_CACHEMAX": 4 << 20,  # each block is read once
    "GTIFF_REPORT_COMPD_CS": True,  # the heights' unit is in the vertical part
    "AAIGRID_DATATYPE": "Float64",  # else GDAL guesses whole numbers from how the text looks
}
HEADER_BYTES = 4096
_MARKUP = re.compile(rb"\A[\s\xef\xbb\xbf]*[<{]|<(VRTDataset|GDAL|WCS_|MRF_)", re.IGNORECASE)
_ADDRESS = re.compile(rb"(\w+://(?!www\.(w3|opengis)\.)|/vsi(?!mem))[^\s<>\"']*")


class PointsAtNetwork(Exception):
    """Its argument is the address."""


@contextmanager
def opened(file: InputFile) -> Iterator[Any]:
    """The file as a rasterio dataset. GDAL's errors, in reading it too, become ours."""
    folder = uuid.uuid4().hex
    with ExitStack() as stack:
        stack.enter_context(rasterio.Env(**SETTINGS))
        stack.enter_context(
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning)
        )
        for each in file, *file.companions:
            stack.enter_context(MemoryFile(each.data, dirname=folder, filename=each.name.lower()))
        try:
            if file.suffix == ".vrt":
                for tile in file.companions:  # the mosaic would open them with any driver
                    if tile.name.lower().encode() + b"</" in file.data or _is_markup(tile):
                        _check_tile(tile, folder)
            yield stack.enter_context(_open(file, folder, is_mosaic=file.suffix == ".vrt"))
        except RasterioError as error:
            cause = str(error.__cause__ or error).replace(f"/vsimem/{folder}/", "")
            raise TerrainError(f"cannot read {file.name}: {_explained(file, cause)}.") from None


def variable(dataset: Any, number: int) -> Any:
    """One of the grids of a file that holds several, from 1."""
    return DatasetReader(dataset.subdatasets[number - 1], driver=list(DRIVERS))


def _open(file: InputFile, folder: str, *, is_mosaic: bool) -> Any:
    if not is_mosaic and _is_markup(file):
        if address := _ADDRESS.search(file.data):
            raise PointsAtNetwork(address[0].decode(errors="replace"))
        raise TerrainError(f"{file.name} holds XML, HTML or JSON, and no heights.")
    drivers = ["VRT"] if is_mosaic else list(DRIVERS)
    return DatasetReader(f"/vsimem/{folder}/{file.name.lower()}", driver=drivers)


def _check_tile(tile: InputFile, folder: str) -> None:
    if tile.name.lower().endswith(".aux.xml") and not _MARKUP.search(tile.data, 1):
        return
    with _open(tile, folder, is_mosaic=False) as dataset:
        if elsewhere := dataset.tags(ns="OVERVIEWS").get("OVERVIEW_FILE"):
            raise PointsAtNetwork(elsewhere)


def _is_markup(file: InputFile) -> bool:
    return bool(_MARKUP.search(file.data[:HEADER_BYTES].partition(b"\0")[0]))


def _explained(file: InputFile, cause: str) -> str:
    if "not recognized as" not in cause:
        return " ".join(cause.split()).rstrip(".")
    if file.suffix == ".hgt":
        return "an SRTM tile needs its whole length and its own name, such as N46E007.hgt"
    if file.suffix in (".bil", ".bip", ".bsq", ".flt"):
        return "it needs its .hdr file beside it"
    return "it is not a picture, a table, or a raster that GDAL knows"
