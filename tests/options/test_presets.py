import numpy as np
import pytest

import terrain
from terrain.land.countries import usual_relief
from terrain.options.presets import TERRAIN_KIND, built_in_presets, load_preset
from terrain.request import make_request

TERRAINS = [name for name in built_in_presets() if load_preset(name).kind == TERRAIN_KIND]


def test_there_are_twelve_terrains_or_more():
    assert len(TERRAINS) >= 12


@pytest.mark.parametrize("name", TERRAINS)
def test_each_preset_makes_land_up_to_its_relief(name):
    recipe = make_request(load_preset(name)).recipe
    quick = {"lattice": 257} if recipe.erode else {}
    height = terrain.generate(name, seed=1, size=257, **quick).height
    summits = [edit.height for edit in recipe.edit or () if edit.kind == "mountain"]
    relief, leeway = recipe.relief or 1800, 0.15
    if recipe.landscape and not recipe.relief:  # the kind's usual peak, which each seed varies
        relief, leeway = usual_relief(recipe), 0.35
    assert height.max() == pytest.approx(max(summits, default=relief), rel=leeway)
    assert 0.05 < np.mean(height > 0) <= 1
