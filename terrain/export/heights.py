"""Plain height formats."""

from typing import Any

import numpy as np

from terrain.export.catalogue import Export
from terrain.files.folder import Folder
from terrain.region import Region


def _write_npy(region: Region, folder: Folder) -> dict[str, Any]:
    with folder.open("height.npy") as stream:
        np.save(stream, region.heights())
    return {}


NPY = Export(_write_npy)
