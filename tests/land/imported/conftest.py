import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest

import terrain


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def hill():
    """65 by 65 whole metres from 100 to 900, with its peak in row 14, column 20."""
    rows, columns = np.indices((65, 65))
    shape = np.exp(-np.hypot(rows - 14, columns - 20) / 25)
    return np.rint(100 + 800 * (shape - shape.min()) / np.ptp(shape)).astype(np.float32)


@pytest.fixture
def gdal(needs):
    def gdal(command, text=None):
        words = command.split()
        needs(shutil.which(words[0]), "GDAL's tools")
        return subprocess.run(words, input=text, capture_output=True, text=True, check=True).stdout

    return gdal


@pytest.fixture
def translated(gdal):
    """Has gdal_translate write heights as a file with 30 m cells in UTM zone 11."""

    def translated(values, name, flags=""):
        head = "ncols {1}\nnrows {0}\nxllcorner 500000\nyllcorner 4000000\ncellsize 30"
        np.savetxt("source.asc", values, "%.4f", header=head.format(*values.shape), comments="")
        projection = "" if "-a_srs" in flags else "-a_srs EPSG:32611"
        gdal(f"gdal_translate -q {projection} {flags} source.asc {name}")
        Path("source.asc").unlink()
        return name

    return translated


@pytest.fixture
def read():
    def read(source, size=65, **options):
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return terrain.generate(**{"seed": 1, "from_": source, "size": size} | options)

    return read
