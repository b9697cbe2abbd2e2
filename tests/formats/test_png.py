import io
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from terrain import strips
from terrain.formats.png import write_png_array


@pytest.fixture(autouse=True)
def _many_strips(monkeypatch):
    monkeypatch.setattr(strips, "STRIP_CELLS", 64)


@given(
    st.integers(1, 90),
    st.integers(1, 40),
    st.sampled_from([(np.uint8, ()), (np.uint8, (3,)), (np.uint8, (4,)), (np.uint16, ())]),
)
def test_pillow_reads_back_every_pixel(rows, columns, kind):
    dtype, channels = kind
    pixels = (
        np.random.default_rng(rows).integers(0, 65536, (rows, columns, *channels)).astype(dtype)
    )
    stream = io.BytesIO()
    write_png_array(stream, pixels)
    assert np.array_equal(Image.open(stream), pixels)


def test_pngcheck_accepts_the_joined_checksums(needs, tmp_path):
    needs(shutil.which("pngcheck"), "pngcheck")
    with (tmp_path / "a.png").open("wb") as stream:
        write_png_array(stream, np.random.default_rng(1).integers(0, 65536, (300, 300), np.uint16))
    assert subprocess.check_output(["pngcheck", tmp_path / "a.png"]).startswith(b"OK")


AT_MANY_ADDRESSES = """
import io
import numpy as np
from terrain.formats.png import write_png_array

pictures = np.random.default_rng(1).integers(0, 256, (8, 1, 400), np.uint8)
pictures[..., 200:230] = pictures[..., 1:31]  # a match that ISA-L finds at one address in 8192
found, padding = set(), []
for _ in range(2**12):
    for pixels in pictures:
        write_png_array(stream := io.BytesIO(), pixels)
        found.add(stream.getvalue())
        padding.append(np.empty(82_448, np.uint8))  # takes the place that the compressor had
print(len(found))
"""


def test_the_bytes_do_not_depend_on_where_in_memory_the_compressor_lies():
    # With this, glibc maps each large block by itself, so the padding costs little memory.
    env = os.environ | {"MALLOC_MMAP_THRESHOLD_": "60000"}
    found = subprocess.check_output([sys.executable, "-c", AT_MANY_ADDRESSES], env=env)
    assert int(found) == 8
