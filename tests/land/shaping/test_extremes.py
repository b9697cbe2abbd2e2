"""Options at the ends of their ranges."""

import numpy as np
import pytest

import terrain
from terrain.land.needles import notes_on_relief
from terrain.recipe.ground import Ground


@pytest.mark.parametrize("size", ["2x65", "9x65", "65x3"])
@pytest.mark.parametrize(
    "options", [{}, {"plains": 0}, {"method": "classic"}, {"shape": "island"}], ids=str
)
def test_a_sliver_of_land_lies_in_a_sea_of_earthly_depth(size, options):
    for seed in range(1, 9):
        heights = terrain.generate(seed=seed, size=size, wrap=True, sea=0.99, **options).height
        assert -11_000 < heights.min() <= heights.max() < 3000


def test_the_note_on_needles_gives_a_relief_with_the_usual_slopes(run):
    def median_slope(**options):
        world = terrain.generate(seed=1, size=129, **options)
        slopes = np.hypot(*np.gradient(world.height, world.metres_per_sample))
        return np.median(slopes[world.height > 0])

    note = run("gen", "--extent", "1000", "--size", "17").out
    relief = float(note.split("--relief ")[1].split()[0])
    assert median_slope(extent=1000, relief=relief) == pytest.approx(median_slope(), rel=0.05)
    assert notes_on_relief(Ground(extent=1000, relief=3000), {"extent"})  # a preset's relief


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"extent": 10_000}, {"extent"}),
        ({"relief": 1800}, {"extent", "relief"}),
        ({"relief": 1800}, set()),
        ({"landscape": "hills"}, {"extent"}),
        ({"corners": (0, 5, 9, 2)}, {"extent"}),
    ],
    ids=lambda value: str(sorted(value) if isinstance(value, set) else value),
)
def test_there_is_no_note_where_the_relief_suits_or_was_chosen(options, flags):
    assert notes_on_relief(Ground(**{"extent": 1000} | options), flags) == []
