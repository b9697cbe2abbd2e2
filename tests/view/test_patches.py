"""The page is sent the pipeline's own ground."""

import numpy as np
import pytest

import terrain


def test_a_scene_has_the_maps_heights_and_its_colours_unlit(patch):
    heights, colours, depths = patch("scene", seed=5, shape="island", samples=129)
    world = terrain.generate(seed=5, shape="island", size=129)
    np.testing.assert_array_equal(heights, world.height)
    np.testing.assert_array_equal(colours, world.layer("albedo"))
    np.testing.assert_array_equal(heights + depths, np.maximum(heights, 0))


def test_a_draft_is_every_second_sample_of_the_sharper_scene(patch):
    draft, *_ = patch("scene", seed=6, tile="2/-3/9", samples=129, draft=True)
    sharp, *_ = patch("scene", seed=6, tile="2/-3/9", samples=257)
    np.testing.assert_array_equal(draft, sharp[::2, ::2])


def test_an_eroded_draft_resembles_the_finished_world_and_gives_way_to_it(patch):
    options = {"seed": 11, "erode": True, "lattice": 257}
    draft, *_ = patch("scene", samples=129, draft=True, **options)
    sharp, _, depths = patch("scene", samples=129, **options)
    world = terrain.generate(size=129, **options)
    np.testing.assert_array_equal(sharp, world.height)
    np.testing.assert_array_equal(depths, world.layer("water"))
    assert 0.9 < np.corrcoef(draft.ravel(), sharp.ravel())[0, 1] < 0.99999
    np.testing.assert_array_equal(patch("scene", samples=129, draft=True, **options)[0], sharp)


@pytest.mark.parametrize("shape", ["none", "coast"])
def test_an_oblongs_far_tile_is_shown_corner_to_corner(patch, shape):
    options = {"seed": 2, "shape": shape, "size": "257x100", "tile": "3/500/-9000"}
    heights, *_ = patch("scene", samples=129, **options)
    corners = np.ix_([0, -1], [0, -1])
    assert heights.shape == (51, 129)
    # Resampled maps take their detail from different levels, and so agree only nearly.
    exact = terrain.generate(**options).height
    np.testing.assert_allclose(heights[corners], exact[corners], atol=0.02 * np.ptp(exact))


def test_tiles_are_the_commands_tiles_and_share_their_edges(patch):
    west, east = (patch("tile", seed=3, tile=f"16/{x}/-70000") for x in (123456, 123457))
    world = terrain.generate(seed=3, size=257, tile=(16, 123456, -70000))
    np.testing.assert_array_equal(west[0], world.height)
    np.testing.assert_array_equal(west[1], world.image())
    for left, right in zip(west, east, strict=True):
        np.testing.assert_array_equal(left[:, -1], right[:, 0])


def test_the_tiles_of_a_fitted_oblong_have_its_proportions(patch):
    heights, _ = patch("tile", seed=4, shape="island", size="1025x513", samples=129)
    exact = terrain.generate(seed=4, shape="island", size=(129, 65)).height
    np.testing.assert_array_equal(heights, exact)


def test_a_landscapes_draft_is_the_finished_ground(patch):
    options = {"seed": 3, "landscape": "hills", "tile": "2/-900/5000"}
    draft, *_ = patch("scene", samples=65, draft=True, **options)
    np.testing.assert_array_equal(draft, terrain.generate(size=65, **options).height)
