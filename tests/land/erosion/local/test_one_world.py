"""A landscape is a function of place: no window, order, size or thread may change it."""

import pickle
from functools import cache, partial

import numpy as np
import pytest

import terrain
from terrain.cache import CACHE
from terrain.land.erosion.local import blocks, levels, streams, trunks, valleys
from terrain.land.erosion.local.bedrock import Bedrock
from terrain.land.erosion.local.landscape import landscape_of
from terrain.land.quadtree.window import Window
from terrain.pipeline import build_world
from terrain.recipe.ground import Ground
from terrain.strips import on_one_thread

FAR = 10**9


def alone(kind="mixed", seed=4, **options):
    CACHE.clear()
    return terrain.generate(landscape=kind, seed=seed, **options)


@pytest.mark.parametrize(
    ("zoom", "x", "y"), [(0, FAR - 1, -FAR), (8, 131, 170), (9, -FAR, FAR - 1), (13, 4000, 4100)]
)
def test_tiles_made_alone_share_their_edges(zoom, x, y):
    here, east, south = (
        alone(size=65, sea=0, tile=(zoom, x + across, y + down))
        for across, down in ((0, 0), (1, 0), (0, 1))
    )
    assert np.ptp(here.height) > 0
    for layer in (lambda world: world.height), (lambda world: world.layer("water")):
        assert np.array_equal(layer(here)[:, -1], layer(east)[:, 0])
        assert np.array_equal(layer(here)[-1], layer(south)[0])


@pytest.mark.parametrize("extent", [25_600, 500_000])
def test_a_tile_is_that_part_of_the_whole_map(extent):
    whole, tile = alone(size=513, extent=extent), alone(size=129, tile=(2, 1, 2), extent=extent)
    assert np.array_equal(tile.height, whole.height[256:385, 128:257])
    for name in "water", "flow", "sediment", "biome", "map":
        assert np.array_equal(tile.layer(name), whole.layer(name)[256:385, 128:257]), name


def test_the_way_that_work_is_shared_out_changes_nothing(monkeypatch):
    with on_one_thread():
        plain = alone("hills", size=257).height
    monkeypatch.setattr(blocks, "LONGEST_RUN", 192)
    assert np.array_equal(alone("hills", size=257).height, plain)


@cache
def stages(kind):
    landscape = landscape_of(Ground(seed=11, landscape=kind, sea=0.1), None)
    geology, bedrock = landscape.geology, Bedrock(landscape.geology, None)
    roots = blocks.Blocks(5, 32, partial(trunks.route_trunks, bedrock))

    def finer(window):
        def above(parent):
            if parent.level == landscape.first:
                return landscape.planes(parent)
            return np.stack([landscape.plane(number, parent) for number in range(3)])

        return levels.next_level(geology, above, landscape.network, window)

    cut = partial(valleys.cut_first_valleys, bedrock, roots, np.float32(9))
    return {
        "trunks": (5, partial(trunks.route_trunks, bedrock)),
        "valleys": (7, cut),
        "first level": (7, partial(levels.first_level, bedrock.geology, cut)),
        "streams": (7, partial(streams.find_streams, geology, landscape.planes)),
        **{f"level {level}": (level, finer) for level in (8, 9, 11, 14)},
    }


@pytest.mark.parametrize("kind", ["mixed", "plateau", "glacial"])
@pytest.mark.parametrize(
    "stage",
    ["trunks", "valleys", "first level", "streams", "level 8", "level 9", "level 11", "level 14"],
)
def test_a_wider_margin_changes_nothing(kind, stage):
    """Every point of a thin window lies on its edge, and has only the stage's own margin."""
    level, build = stages(kind)[stage]
    corner = 2**level // 4
    wide = Window(level, corner, corner, 160, 160)
    whole = build(wide.grown(24))
    for thin in wide.band(50, 52), wide._replace(left=corner + 101, columns=2):
        assert np.array_equal(build(thin), wide.grown(24).cut(whole, thin))


@pytest.mark.parametrize("kind", ["mountains", "hills", "glacial", "plateau", "arid"])
def test_a_draft_agrees_with_the_map(kind):
    draft, full = (terrain.generate(landscape=kind, seed=2, size=n).height for n in (129, 513))
    land = draft > 0
    assert np.corrcoef(draft[land], full[::4, ::4][land])[0, 1] > 0.99


@pytest.mark.parametrize("options", [{}, {"sea": 0}, {"size": (129, 81), "shape": "island"}])
def test_a_wrapped_landscape_repeats(options):
    options = {"landscape": "mixed", "seed": 3, "size": 129, "wrap": True} | options
    home, far = terrain.generate(**options), terrain.generate(**options, tile=(0, FAR, -7))
    assert np.array_equal(home.height[0], home.height[-1])
    assert np.array_equal(home.height[:, 0], home.height[:, -1])
    assert np.array_equal(home.height, far.height)


def test_a_world_is_sent_to_a_worker_as_its_recipe():
    world = build_world(Ground(seed=2, landscape="hills"), None)
    sent, window = pickle.dumps(world), Window(8, 5, 5, 9, 9)
    heights = world.surface.heights(window)
    CACHE.clear()
    assert len(sent) < 2000
    assert np.array_equal(pickle.loads(sent).surface.heights(window), heights)


def test_water_that_gathers_on_a_level_sea_bed_does_not_overflow_the_numbers():
    made = terrain.generate(landscape="mountains", seed=1, size=257, tile=(7, 1000243, 1000000))
    assert np.isfinite(made.height).all()
