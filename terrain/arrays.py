"""The type of array that heights and most other measures come in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Always float32. NumPy's own annotations lose the width in arithmetic, so it is not stated.
Floats = NDArray[np.floating[Any]]
