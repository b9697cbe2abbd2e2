"""Where the materials, the props and the water lie."""

import numpy as np
import pytest

import terrain
from terrain.features.catalogue import find_features
from terrain.recipe.assets import PROPS
from terrain.scenery.cover import ground_cover
from terrain.scenery.habitat import Habitat
from terrain.scenery.lattice import height_at
from terrain.scenery.materials import MATERIALS
from terrain.scenery.models import KIND_OF, prop_models
from terrain.scenery.placement import find_props
from terrain.scenery.site import Site
from terrain.scenery.water import fresh_depth, fresh_water

LAND = {"seed": 3, "extent": 1024, "relief": 60, "rivers": True, "towns": 1, "rain": 0.7}
TREES = "oak", "birch", "spruce", "pine"


def region_of(**options):
    return terrain.generate(**LAND | options)._region


@pytest.fixture(scope="module")
def region():
    return region_of(size=257)


@pytest.fixture(scope="module")
def props(region):
    return find_props(region)


def kinds(props):
    return np.array(KIND_OF)[props.model]


def samples(region, props):
    return tuple(np.rint(props.place[:, ::-2].T / region.spacing).astype(int))


def test_a_tile_of_another_size_has_the_same_props(props):
    tile = region_of(size=65, tile="1/1/0")
    own, whole = find_props(tile), props.only(props.within(tile.bounds))
    listed = (sorted(np.column_stack((p.model, p.place[:, ::2])).tolist()) for p in (own, whole))
    assert len(own.model) > 500
    np.testing.assert_allclose(*listed, atol=1e-6)


def test_a_tile_has_the_same_cover(region):
    tile = ground_cover(region_of(size=129, tile="1/1/1"))
    for own, whole in zip(tile, ground_cover(region), strict=True):
        assert np.abs(own.astype(int) - whole[128:, 128:]).max() <= 1
    assert (tile.weights.sum(axis=-1) == 255).all()


def test_woods_have_a_true_density_and_clearings(region, props):
    wood, at = Habitat.of(region).wood, samples(region, props.only(np.isin(kinds(props), TREES)))

    def to_the_hectare(where):
        return where[at].sum() / (where.sum() * region.spacing**2 / 1e4)

    assert 110 < to_the_hectare(wood > 0.9) < 400
    assert to_the_hectare((wood < 0.01) & (region.heights() > 3)) < 20


def test_every_plot_has_a_house_and_no_plant_is_on_a_road_or_in_the_sea(region, props):
    houses = props.only(kinds(props) == "house").place[:, ::2]
    plots = [plot.parts[0][:4, :2].mean(axis=0) for plot in find_features("plot", region)]
    assert len(plots) > 5
    assert all(np.hypot(*(houses - plot).T).min() < 10 for plot in plots)
    plants = props.only(~np.isin(kinds(props), ("house", "bridge", "rock")))
    streets = np.vstack([street.parts[0] for street in find_features("street", region)])
    assert min(np.hypot(*(plants.place[:, ::2] - each[:2]).T).min() for each in streets) > 2
    assert plants.place[:, 1].min() > 0


def test_cliffs_are_rock_and_shores_are_sand():
    region = region_of(size=129, relief=400, towns=None, rivers=False)
    strongest = np.array(MATERIALS)[ground_cover(region).weights.argmax(axis=-1)]
    slope = np.degrees(np.arctan(np.hypot(*np.gradient(region.heights(), region.spacing))))
    assert set(strongest[slope > 55]) == {"rock"}
    assert set(strongest[(region.heights() < 0.5) & (slope < 20)]) == {"sand"}


@pytest.mark.parametrize("options", [{"size": 257}, {"size": 97, "extent": 8000, "relief": 900}])
def test_no_water_hangs_in_the_air(options):
    region = region_of(**options, towns=None)
    water = fresh_water(region)
    edges = np.sort(water.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    east, up, south = water.positions[edges[uses == 1]].mean(axis=1).T.astype(float)
    rows, columns = south / region.spacing, east / region.spacing
    is_inside = (np.minimum(rows, columns) > 0.1) & (
        np.maximum(rows, columns) < region.shape[0] - 1.1
    )
    # The other open edges lie in deep, level water, where a large square meets small ones.
    is_rim = is_inside & (water.depth[edges[uses == 1]].min(axis=1) < 1)
    assert is_rim.sum() > 100
    assert (up - height_at(region.heights(), rows, columns))[is_rim].max() < 1e-3


def test_a_river_keeps_its_level_over_a_bed_that_lies_below_the_sea():
    land = {"seed": 4, "landscape": "hills", "extent": 6400, "size": 129}
    rivers = find_features("river", terrain.generate(**land)._region)
    line = max(rivers, key=lambda river: river.properties["area"]).parts[0]
    east, south, _ = line[np.argmax(line[:, 2] < 0)]  # a river's line is its bed
    region = terrain.generate(**land, tile=(6, int(east // 100), int(south // 100)))._region
    heights, depth = region.heights(), fresh_depth(region)
    is_sunk, is_shallow = heights < 0, (heights > 0) & (depth > 0.1)
    assert min(is_sunk.sum(), is_shallow.sum()) > 50
    steps = np.diff(heights + depth)[is_sunk[:, :-1] & is_shallow[:, 1:]]
    assert len(steps) > 20
    assert np.abs(steps).max() < 0.1


def test_the_start_is_dry_gentle_and_clear():
    site = Site(region := region_of(size=257, relief=250, towns=None))
    east, up, south = site.start.place
    at = round(south / region.spacing), round(east / region.spacing)
    assert up > 1 and Habitat.of(region).wet[at] == 0
    assert np.hypot(*np.gradient(region.heights(), region.spacing))[at] < 0.25
    assert np.hypot(*(site.props.place[:, ::2] - (east, south)).T).min() > 2


def test_clearing_the_start_takes_no_span_from_a_bridge():
    hill = "mountain at=900,850 radius=450 height=200"  # a bridge then lies at the town's gate
    island = {"seed": 3, "landscape": "hills", "shape": "island", "extent": 2048, "towns": 2}
    region = terrain.generate(**island, edit=hill)._region
    kinds = np.array([model.kind for model in prop_models(region.recipe)])
    kept, built = (kinds[each.model] for each in (Site(region).props, find_props(region)))
    assert (kept == "bridge").sum() == (built == "bridge").sum() > 0


def test_each_kind_has_several_models_that_reach_into_the_ground(region):
    models = prop_models(region.recipe)
    for kind in PROPS:
        own = [model for model in models if model.kind == kind]
        assert len({model.near[0].positions.tobytes() for model in own}) >= 3
        for model in own:
            assert model.near[0].positions[:, 1].min() < 0
            assert all(len(far.triangles) * 4 < len(model.near[0].triangles) for far in model.far)
    other = prop_models(region_of(size=2, seed=4, towns=None, rivers=False).recipe)
    assert not np.array_equal(other[0].near[0].positions, models[0].near[0].positions)
