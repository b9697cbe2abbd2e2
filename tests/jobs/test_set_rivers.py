"""A landscape's tile set, and its rivers, anywhere on the plane."""

import json
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from terrain.jobs import set_rivers
from terrain.jobs.pyramid import Block

LAND = ("--seed", 4, "--landscape", "mountains", "--sea", 0, "--size", 33)
TILES = ("tiles", *LAND, "--zoom", 2, "--jobs", 1, "-o", "out")
TILE_METRES = 25600 / 4


def lines(folder):
    return json.loads(Path(folder, "rivers.geojson").read_text())["features"]


def course(line):
    """X and Y as the tiles count them."""
    return np.array(line["geometry"]["coordinates"])[:, :2] / (TILE_METRES, -TILE_METRES)


def test_the_rivers_are_those_of_each_tile_and_run_on_over_its_edges(run, monkeypatch):
    assert run(*TILES, "--x", "-500001--499999", "--y", "71-72").status == 0
    assert any(len(np.unique(course(line)[1:-1] // 1, axis=0)) > 2 for line in lines("out"))
    run(*TILES, "--x", "-499999--499998", "--y", 72)  # half of this is new
    rivers = lines("out")
    assert [line["id"] for line in rivers] == list(range(len(rivers)))
    assert len({str(line["geometry"]) for line in rivers}) == len(rivers)
    for line in rivers:
        if (joined := line["properties"]["joins"]) is not None:
            assert np.abs(course(rivers[joined]) - course(line)[-1]).sum(axis=1).min() < 1e-6

    places = np.vstack([course(line) for line in rivers])
    for x, y in ((-500_000, 71), (-499_998, 72)):
        run("gen", "out/recipe.toml", "--tile", f"2/{x}/{y}", "-o", "one")
        assert Path(f"out/map/2/{x}/{y}.png").read_bytes() == Path("one/map.png").read_bytes()
        own = np.vstack([course(line) for line in lines("one")])
        inside = places[(np.abs(places - (x + 0.5, y + 0.5)) < 0.499).all(axis=1)]
        assert len(inside) > 20
        assert max(np.abs(own - place).sum(axis=1).min() for place in inside) * TILE_METRES < 1

    monkeypatch.setattr(set_rivers, "MOST_HOME_SQUARES", 1)
    assert "rivers.geojson is left out" in run(*TILES, "--x", -499_999, "--y", 72).out


spans = st.lists(st.integers(-3, 3), min_size=2, max_size=2).map(sorted)
blocks = st.builds(lambda xs, ys: Block(2, *xs, *ys), spans, spans)


@given(blocks, blocks)
def test_what_is_left_of_a_block_holds_each_other_tile_once(block, other):
    def tiles(*blocks):
        return sorted(tile for each in blocks for _, run in each.runs(1) for tile in run)

    assert tiles(*block.without(other)) == sorted({*tiles(block)} - {*tiles(other)})
