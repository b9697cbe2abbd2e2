import io
import shutil
import subprocess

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
