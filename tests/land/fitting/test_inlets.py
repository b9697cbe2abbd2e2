"""A landscape's rivers reach the sea through shallows, which only a pad may fill."""

import json

import numpy as np
import pytest
from built import all_along, distance_to, land_joined_to
from numpy.lib.stride_tricks import sliding_window_view

import terrain

ISLAND = {"landscape": "hills", "shape": "island", "extent": 4096, "size": 2049}
CELL, AWASH = 2, 0.02


def open_sea(made):
    """Water runs from corner to corner too, as the rivers do."""
    low = made.height <= AWASH
    corners = np.roll(low, 1, 0) & (np.roll(low, 1, 1) | np.roll(low, -1, 1))
    return land_joined_to(low | corners, 0, 0)


@pytest.mark.parametrize("seed", [2, 3, 7, 16, 26, 37])
def test_no_town_or_road_dams_a_rivers_mouth(seed, tmp_path):
    terrain.generate(**ISLAND | {"seed": seed, "size": 129}).save(tmp_path, layers=[])
    rivers = json.loads((tmp_path / "rivers.geojson").read_text())["features"]
    ends = [r["geometry"]["coordinates"][-1] for r in rivers if r["properties"]["ends"] == "sea"]
    east, north, _ = np.rint(np.transpose(ends) / CELL).astype(int)
    before, after = (
        open_sea(terrain.generate(**ISLAND, seed=seed, **more))[-north, east]
        for more in ({}, {"towns": 8})
    )
    assert before.sum() > 15
    assert after[before].all()


def test_a_pad_in_the_shallows_is_level_where_a_road_reaches_it():
    bare = terrain.generate(**ISLAND, seed=7)
    flats = sliding_window_view(np.abs(bare.height) < 0.2, (11, 11))[::3, ::3].mean(axis=(2, 3))
    rivers = all_along(bare.features("river"))
    middles = np.argwhere(flats > 0.6)[:, ::-1] * 3 + 5
    column, row = middles[distance_to(middles * CELL, rivers).argmax()].tolist()
    east, south, around = (
        column * CELL,
        row * CELL,
        np.s_[row - 5 : row + 6, column - 5 : column + 6],
    )
    assert np.mean(np.abs(bare.height[around]) < 0.2) > 0.5
    edits = [
        f"flatten at={east},{south} radius=20 height=2",
        f"road path={east},{south}/{east + 150},{south + 150}",
    ]
    made = terrain.generate(**ISLAND, seed=7, edit=edits)
    assert made.height[around] == pytest.approx(2, abs=0.05)
