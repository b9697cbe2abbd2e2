from fractions import Fraction

import numpy as np
import pytest

import terrain
from terrain.features.catalogue import find_features
from terrain.region import Bounds

WORLD = {"seed": 5, "erode": True, "lattice": 129, "shape": "island", "scatter_spacing": 500}


def region(**options):
    return terrain.generate(**options)._region


def vertices(features):
    return np.concatenate([part for each in features for part in each.parts])


def area(ring):
    east, south, _ = ring.T
    return abs(east[:-1] @ south[1:] - east[1:] @ south[:-1]) / 2


@pytest.mark.parametrize("kind", ["river", "lake", "coast", "scatter"])
def test_features_are_the_same_at_any_size_and_in_a_tile(kind):
    whole = vertices(find_features(kind, region(**WORLD, size=33)))
    assert np.array_equal(whole, vertices(find_features(kind, region(**WORLD, size=100))))
    found = 0
    for x, y in np.ndindex(2, 2):
        tile = region(**WORLD, size=17, tile=(1, x, y))
        west, north, east, south = map(float, tile.bounds)

        def within(points, low=(west, north), high=(east, south)):
            inside = ((points[:, :2] > low) & (points[:, :2] < high)).all(axis=1)
            return set(map(tuple, points[inside].round(2).tolist()))

        own = [within(part) for each in find_features(kind, tile) for part in each.parts]
        assert set().union(*own) == within(whole)
        found += len(within(whole))
    assert found > 20


def test_a_cone_has_a_round_coast_and_its_crater_a_round_lake(tmp_path):
    radius = np.hypot(*np.mgrid[-1000:1000:129j, -1000:1000:129j])
    np.save(tmp_path / "cone.npy", 200 - np.abs(radius - 300) * 0.4)
    options = {"extent": 2000, "roughness": 0, "rivers": True, "lattice": 129}
    made = region(seed=2, from_=tmp_path / "cone.npy", **options)
    coasts, sheets = (list(find_features(kind, made)) for kind in ("coast", "lake"))
    *pools, coast = sorted(coasts, key=lambda each: len(each.parts[0]))
    assert all(np.ptp(each.parts[0], axis=0).max() < 2000 / 128 for each in pools)  # at mouths
    lake = max(sheets, key=lambda each: area(each.parts[0]))
    assert {each.properties["height"] for each in sheets} == {lake.properties["height"]}
    (line,), (ring,) = coast.parts, lake.parts
    assert np.array_equal(line[0], line[-1])
    misses = np.abs(np.hypot(*(line[:, :2] - 1000).T) - 800)
    assert np.median(misses) < 0.5
    assert misses.max() < 1.25 * 2000 / 128  # the beds of rivers notch it, by about a cell
    assert lake.properties["height"] == pytest.approx(197, abs=3)
    assert area(ring) == pytest.approx(
        np.pi * (2.5 * lake.properties["height"] - 200) ** 2, rel=0.01
    )


def test_a_river_falls_and_lies_in_the_water_layer():
    world = terrain.generate(**WORLD, size=1025)
    wet, lines = world.layer("water") > 0, list(find_features("river", world._region))
    assert len(lines) > 5
    for line in lines:
        (points,), widths = line.parts, np.array(line.properties["widths"])
        assert (np.diff(points[:, 2]) <= 0).all()
        columns, rows = np.rint(points[:, :2] / world.metres_per_sample).astype(int).T
        assert wet[rows, columns][:-1][widths[:-1] > 2 * world.metres_per_sample].all()
    assert max(max(line.properties["widths"][:-1]) for line in lines) > 2 * world.metres_per_sample


def test_a_wrapped_world_repeats_its_rivers_a_billion_squares_away():
    made = region(seed=2, rivers=True, wrap=True, lattice=129, size=9)
    shift = Fraction(25600 * 10**9)
    west, north, east, south = made.bounds
    far = vertices(find_features("river", made, Bounds(west + shift, north, east + shift, south)))
    home = vertices(find_features("river", made))
    assert np.abs(far - (float(shift), 0, 0) - home).max() < 0.01


def test_land_without_rivers_has_no_fresh_water_and_a_wrong_kind_is_named():
    made = region(seed=1, size=9)
    assert [*find_features("river", made), *find_features("lake", made)] == []
    with pytest.raises(terrain.TerrainError, match="Did you mean coast"):
        find_features("cost", made)
