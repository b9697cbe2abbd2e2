"""What `--from` takes: a file with those that belong beside it, or an array or image in Python."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from terrain.errors import TerrainError, quoted
from terrain.options.kinds import File, InputFile

PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".webp", ".gif", ".tga")
SELF_CONTAINED = (*PICTURES, ".npy", ".exr", ".raw", ".r16", ".zip", ".gz")
# Headers, projections, world files and masks, which share the stem of the file that they describe.
SIDECARS = (
    *(".hdr", ".prj", ".aux.xml", ".msk", ".sgrd", ".rdc", ".gri"),
    *(".tfw", ".tifw", ".tiffw", ".blw", ".j2w", ".wld"),
)
NETWORK_ADDRESS = re.compile(r"://|/vsi(curl|s3|gs|az|adls|oss|swift|hdfs|webhdfs)|^[/\\]{2}")
LARGEST_FILE = 2**31


class HeldFile(InputFile):
    """An array or image from Python, as the file that a saved folder will hold."""

    def held(self) -> Any:
        if self.suffix == ".npy":
            return np.load(io.BytesIO(self.data))
        from PIL import Image

        return Image.open(io.BytesIO(self.data))


class ElevationFile(File):
    def __init__(self) -> None:
        ours = dict.fromkeys(("height", "height-rgb"), "terrain.json")
        super().__init__(largest=LARGEST_FILE, companions=ours)
        self.allowed = "a file's path or, in Python, an array or a Pillow image"

    def parse(self, value: object) -> InputFile:
        if isinstance(value, InputFile):
            return value
        if isinstance(value, list | tuple) or hasattr(value, "__array__"):
            return _held_array(value)
        if hasattr(value, "getbands"):
            return _held_image(value)
        if isinstance(value, str) and "://" in value:
            raise network_refusal("--from", value)
        if not isinstance(value, str | os.PathLike):
            raise self.refuse(value)
        file = super().parse(path := Path(os.path.expanduser(value)))  # noqa: PTH111
        if file.suffix == ".vrt":
            return self._with_sources(file, path.parent)
        return replace(file, companions=(*file.companions, *self._sidecars(path)))

    def _sidecars(self, path: Path) -> list[InputFile]:
        if path.suffix.lower() in SELF_CONTAINED:
            return []
        try:
            names = sorted(os.listdir(path.parent))  # noqa: PTH208
        except OSError:  # a folder may let a file be read, and yet not be listed
            return []
        beside = (path.with_name(name) for name in names if belongs_to(name, path.name))
        return [self._read(each) for each in beside if each.is_file()]

    def _with_sources(self, file: InputFile, folder: Path) -> InputFile:
        """A GDAL mosaic with its tiles as companions, which it then names as lying beside it."""
        from xml.etree import ElementTree

        try:
            mosaic = ElementTree.fromstring(file.data)
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise TerrainError(f"{file.name} is not valid XML: {error}.") from None
        tiles: dict[str, InputFile] = {}
        for element in mosaic.iter():
            tag, text = element.tag.lower(), (element.text or "").strip()
            if tag in ("sourcefilename", "sourcedataset") and NETWORK_ADDRESS.search(text):
                raise network_refusal(file.name, text)
            if tag == "sourcefilename":
                path = folder / text.replace("\\", "/")
                element.text, element.attrib = path.name.lower(), {"relativeToVRT": "1"}
                for tile in self._read(path), *self._sidecars(path):
                    if tiles.setdefault(tile.name.lower(), tile).path != tile.path:
                        raise TerrainError(f"{file.name} has two tiles named {tile.name}.")
        # GDAL reads an attribute as it does an element, and a subclass may run code or open files.
        words = {word.lower() for each in mosaic.iter() for word in each.attrib}
        tags = {each.tag.lower() for each in mosaic.iter()}
        if {"subclass", "sourcefilename"} & words or {"subclass", "openoptions"} & tags:
            raise TerrainError(
                f"{file.name} is more than a mosaic of files; make a GeoTIFF with gdal_translate."
            )
        return replace(file, data=ElementTree.tostring(mosaic), companions=tuple(tiles.values()))


def belongs_to(name: str, owner: str) -> bool:
    """Whether a file beside `owner` is needed to read it."""
    name, owner = name.lower(), owner.lower()
    if owner.endswith(".adf"):  # an ArcInfo grid is a folder of these
        return name.endswith(".adf") and name != owner
    stems = owner, owner.rpartition(".")[0]
    return name != owner and any(name == stem + ending for stem in stems for ending in SIDECARS)


def network_refusal(name: str, address: str) -> TerrainError:
    return TerrainError(
        f"{name} points at the network address {quoted(address)}; download it, and give the file."
    )


def _held_array(value: Any) -> HeldFile:
    try:
        array = np.asanyarray(value)
    except ValueError:
        raise TerrainError("every row of the array needs the same count of numbers.") from None
    if array.dtype.kind not in "iuf":
        raise TerrainError(f"the array holds {array.dtype} values; heights must be numbers.")
    if array.dtype == np.uint8 and array.shape[2:] in ((3,), (4,)):
        from PIL import Image

        return _held_image(Image.fromarray(array))
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(np.float32), np.nan)
    stream = io.BytesIO()
    np.save(stream, np.asarray(array, order="C"))
    return HeldFile("array.npy", stream.getvalue(), Path(os.devnull))


def _held_image(image: Any) -> HeldFile:
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode in ("I", "F"):
        return _held_array(image)
    if not image.width or not image.height:
        raise TerrainError("the image is empty.")
    if image.mode not in ("L", "RGB", "I;16", "I;16B"):
        image = image.convert("RGBA")
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=1)
    return HeldFile("image.png", stream.getvalue(), Path(os.devnull))
