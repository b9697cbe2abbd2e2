"""A PNG that says how large it prints, made band by band so that a poster is never held whole."""

import io
import struct
from collections.abc import Callable
from contextlib import nullcontext
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from terrain.formats.png import write_png
from terrain.strips import on_one_thread

BAND_PIXELS = 2**22
_METRES_PER_INCH = 0.0254
_HEADER_BYTES = 33  # the signature and IHDR, after which pHYs may come


def print_png(
    width: int, height: int, dpi: float, draw: Callable[[int, int], NDArray[np.uint8]]
) -> bytes:
    """`draw(top, bottom)` gives those rows. It is asked for few and large bands, in order."""
    rows = BAND_PIXELS // width
    top, band = 0, draw(0, min(rows, height))

    def strip(start: int, stop: int) -> NDArray[np.uint8]:
        nonlocal top, band
        if stop > top + len(band):
            top, band = start, draw(start, min(max(stop, start + rows), height))
        return band[start - top : stop - top]

    per_metre = round(dpi / _METRES_PER_INCH)
    body = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", crc32(body))
    stream = io.BytesIO()
    stream.seek(len(chunk))  # room for it, which spares a copy of the whole file
    with on_one_thread() if rows < height else nullcontext():
        write_png(stream, (height, width), strip, task="Drawing")
    stream.seek(len(chunk))
    header = stream.read(_HEADER_BYTES)
    stream.seek(0)
    stream.write(header + chunk)
    return stream.getvalue()
