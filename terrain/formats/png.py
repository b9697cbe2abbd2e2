"""Writes PNG strip by strip: several times as fast as Pillow, on all cores, in flat memory."""

import io
import struct
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from terrain.strips import map_strips

_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # by the number of channels
_INDEXED = 3
_NO_FILTER, _UP_FILTER = 0, 2
_ADLER_BASE = 65521
_ONE_STORED_BYTE = struct.pack("<BHH", 0, 1, 0xFFFE)  # the head of a deflate block


def write_png(
    stream: BinaryIO,
    shape: tuple[int, int],
    strip: Callable[[int, int], NDArray[Any]],
    *,
    colours: Sequence[tuple[int, int, int]] = (),
    scale: int = 1,
    task: str = "Writing a picture",
) -> None:
    """`strip(start, stop)` gives those rows, as uint8 or uint16 with channels last.

    With `colours`, the values are indices into them. `scale` makes each pixel a square.
    """
    rows, columns = shape

    def packed(start: int, stop: int) -> tuple[bytes, bytes, int, int]:
        pixels = strip(start, stop)
        if scale > 1:
            pixels = pixels.repeat(scale, axis=0).repeat(scale, axis=1)
        kind = _INDEXED if colours else _COLOUR_TYPES[np.atleast_3d(pixels).shape[2]]
        header = struct.pack(">IIBB3x", columns * scale, rows * scale, 8 * pixels.itemsize, kind)
        lines = _filtered(pixels).data
        data = _deflated(lines, is_last=stop == rows)
        data = b"\x78\x01" + data if start == 0 else data
        return header, _chunk(b"IDAT", data), isal_zlib.adler32(lines), lines.nbytes

    checksum = 1
    strips = map_strips(packed, rows, columns * scale * scale, task)
    for number, (header, chunk, strip_checksum, length) in enumerate(strips):
        if number == 0:
            stream.write(b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header))
            if colours:
                stream.write(_chunk(b"PLTE", b"".join(map(bytes, colours))))
        stream.write(chunk)
        checksum = _joined(checksum, strip_checksum, length)
    stream.write(_chunk(b"IDAT", struct.pack(">I", checksum)) + _chunk(b"IEND", b""))


def write_png_array(stream: BinaryIO, pixels: NDArray[Any]) -> None:
    write_png(stream, (len(pixels), pixels.shape[1]), lambda start, stop: pixels[start:stop])


def png_bytes(pixels: NDArray[Any]) -> bytes:
    write_png_array(stream := io.BytesIO(), pixels)
    return stream.getvalue()


def _deflated(lines: memoryview, *, is_last: bool) -> bytes:
    """A full flush ends on a byte, so strips compressed apart join into one stream.

    When ISA-L starts with no history it hashes its own address, and about one address in 8192
    gives other bytes. So the first byte is stored as it is, and becomes the history.
    """
    first = bytes(lines[:1])
    packer = isal_zlib.compressobj(1, wbits=-15, zdict=first)
    ending = isal_zlib.Z_FINISH if is_last else isal_zlib.Z_FULL_FLUSH
    return b"".join((_ONE_STORED_BYTE, first, packer.compress(lines[1:]), packer.flush(ending)))


def _filtered(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    """Each row as its difference from the row above; the first has none to refer to."""
    big_endian = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">"))
    raw = big_endian.reshape(len(pixels), -1).view(np.uint8)
    lines = np.empty((len(raw), raw.shape[1] + 1), np.uint8)
    lines[0, 0], lines[0, 1:] = _NO_FILTER, raw[0]
    lines[1:, 0] = _UP_FILTER
    np.subtract(raw[1:], raw[:-1], out=lines[1:, 1:])
    return lines.ravel()


def _chunk(name: bytes, data: bytes) -> bytes:
    crc = isal_zlib.crc32(data, isal_zlib.crc32(name))
    return b"".join((struct.pack(">I", len(data)), name, data, struct.pack(">I", crc)))


def _joined(first: int, second: int, second_length: int) -> int:
    """The Adler-32 of two runs of bytes, from that of each."""
    carried = (first & 0xFFFF) - 1
    low = (carried + (second & 0xFFFF)) % _ADLER_BASE
    high = ((first >> 16) + (second >> 16) + carried * second_length) % _ADLER_BASE
    return high << 16 | low
