"""A released recipe must give these results for good. If one changes, the change is at fault."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from release.goldens import APPROXIMATE, EDITED, EVERYTHING, HEIGHTS, HERE, measured, recorded

GOLDEN = recorded()


@pytest.mark.parametrize("arguments", [*HEIGHTS, *EDITED, *EVERYTHING])
def test_a_recipe_gives_the_released_bits(arguments):
    assert measured(arguments) == GOLDEN[arguments]


@pytest.mark.parametrize("arguments", APPROXIMATE)
def test_a_recipe_that_rests_on_another_library_gives_the_released_heights(arguments, needs):
    needs(find_spec("noise") or "method" not in arguments, "the noise package")
    assert measured(arguments)["samples"] == pytest.approx(GOLDEN[arguments]["samples"], abs=2)


def test_the_bits_are_the_same_without_vector_extensions(tmp_path):
    from numpy._core._multiarray_umath import __cpu_dispatch__

    plain = {
        "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    code = (
        "from goldens import *; print(json.dumps({a: measured(a) for a in HEIGHTS + EVERYTHING}))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | plain, cwd=HERE
    )
    assert json.loads(printed) == {each: GOLDEN[each] for each in HEIGHTS + EVERYTHING}
