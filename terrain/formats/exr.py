"""OpenEXR pictures of 32-bit floats."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import numpy as np
import OpenEXR
from numpy.typing import NDArray


def write_exr(stream: BinaryIO, values: NDArray[Any]) -> None:
    """The same values in red, green and blue: programs disagree on what to name a lone channel."""
    channels = dict.fromkeys("RGB", np.ascontiguousarray(values, np.float32))
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, channels).write(stream)


def exr_shape(data: bytes) -> tuple[int, int]:
    """Rows and columns, found without unpacking anything."""
    (left, top), (right, bottom) = _opened(data, header_only=True).header()["dataWindow"]
    return int(bottom) - int(top) + 1, int(right) - int(left) + 1


def read_exr(data: bytes) -> dict[str, NDArray[Any]]:
    channels = _opened(data, separate_channels=True).channels()
    return {name: channel.pixels.astype(np.float32) for name, channel in channels.items()}


def _opened(data: bytes, **how: bool) -> Any:
    with _quietly(), suppress(RuntimeError):
        if (file := OpenEXR.File(io.BytesIO(data), **how)).parts:
            return file
    raise ValueError("it is damaged, cut short or another kind of file")


@contextmanager
def _quietly() -> Iterator[None]:
    """The library prints a line for each fault in a damaged file, straight to the descriptor."""
    with TemporaryFile() as sink, redirect_stdout(None):
        usual = os.dup(2)
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(usual, 2)
            os.close(usual)
