"""Rivers seen closely: their banks, their mouths, and their ways through thin lakes."""

import numpy as np
import pytest

import terrain
from terrain.land.water.reaches import FLOWING, SEA

QUICK = {"seed": 3, "erode": True, "lattice": 257}
CLOSE_UPS = [
    ("island", {"seed": 42, "tile": "8/125/164"}),
    (None, {"seed": 5, "erode": True, "tile": "6/39/34"}),
]


def largest_step(heights):
    return max(np.abs(np.diff(heights, axis=axis)).max() for axis in (0, 1))


def reaches_of(**options):
    region = terrain.generate(size=17, **options)._region
    return region.world.waters.reaches(region.grid)


def tile_at(place, zoom, level):
    return (zoom, *(int(each * 2.0 ** (zoom - level)) for each in place[::-1]))


@pytest.mark.parametrize(("preset", "options"), CLOSE_UPS)
def test_a_bank_has_no_crack(preset, options):
    """A slope's steps shrink with the spacing, and a crack's do not."""
    coarse, fine = (terrain.generate(preset, size=size, **options).height for size in (257, 1025))
    assert largest_step(fine) < 0.4 * largest_step(coarse)


@pytest.mark.parametrize(("preset", "options"), CLOSE_UPS)
def test_a_bank_is_as_rough_as_the_ground_that_it_replaces(preset, options):
    cut, uncut = (terrain.generate(preset, size=257, rivers=on, **options) for on in (True, False))
    bank = ((cut.height != uncut.height) & (cut.layer("water") == 0))[:, 1:-1]
    bumps = [np.median(np.abs(np.diff(each.height, 2))[bank]) for each in (cut, uncut)]
    assert bumps[0] == pytest.approx(bumps[1], rel=0.3)


def test_blended_banks_agree_across_sizes_and_tiles_and_leave_other_ground_alone():
    options = QUICK | {"wrap": True}
    fine, finer = (terrain.generate(size=size, **options).height for size in (513, 1025))
    assert np.array_equal(finer[::2, ::2], fine)
    assert np.array_equal(fine[::2, ::2], terrain.generate(size=257, **options).height)
    tile = terrain.generate(size=513, tile=(1, 10**9 - 1, 0), **options).height
    assert np.array_equal(tile, finer[:513, 512:])
    uncut = terrain.generate(size=1025, rivers=False, **options).height
    assert 0.01 < (finer != uncut).mean() < 0.15


def test_the_blended_bed_still_falls_along_each_river():
    reaches, heights = reaches_of(**QUICK), terrain.generate(size=2049, **QUICK).height
    flowing = reaches.mouth == FLOWING
    ends = reaches.place[flowing], (reaches.place + reaches.run)[flowing]
    upper, lower = (heights[*np.rint(end * 8).astype(int).T] for end in ends)
    assert np.quantile(lower - upper, 0.99) < 0.5


def test_a_river_meets_the_sea_with_no_step_in_the_ground_or_in_the_colour():
    reaches = reaches_of(**QUICK)
    last = np.flatnonzero((reaches.mouth == FLOWING) & (reaches.mouth[reaches.receiver] == SEA))
    jumps = []
    for node in last[np.argsort(-reaches.share[last])[:4]]:
        bed, end = reaches.bed[node], reaches.bed[reaches.receiver[node]]
        shore = reaches.place[node] + reaches.run[node] * bed / (bed - end)
        tile = tile_at(shore, 7, reaches.level)
        coarse, world = (terrain.generate(size=n, tile=tile, **QUICK) for n in (65, 513))
        assert largest_step(world.height) < 0.5 * largest_step(coarse.height)
        sea, wet = world.height <= 0, world.layer("water") > 0
        inside = np.lib.stride_tricks.sliding_window_view(np.pad(wet, 2), (5, 5)).all(axis=(2, 3))
        meeting = (sea[1:] != sea[:-1]) & inside[1:] & inside[:-1]
        jumps += np.abs(np.diff(world.layer("map").astype(int), axis=0))[meeting].tolist()
    assert len(jumps) > 20
    assert np.max(jumps) < 12


@pytest.mark.parametrize("size", [257, 513])
def test_a_river_through_a_thin_lake_is_unbroken(size):
    rows, columns = (slice(at * size // 513, (at + 40) * size // 513) for at in (125, 235))
    wet = terrain.generate(seed=5, erode=True, size=size).layer("water")[rows, columns] > 0
    joined = wet.copy()
    joined[1:] = False
    for _ in range(wet.size):
        around = np.lib.stride_tricks.sliding_window_view(np.pad(joined, 1), (3, 3))
        joined = around.any(axis=(2, 3)) & wet
    assert joined[-1].any()
