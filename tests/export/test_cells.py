import csv
import json

import numpy as np
import pytest
from PIL import Image

import terrain
from terrain.export.cells.picture import CELL, town_names

OPPOSITE = str.maketrans("nesw", "swne")
LAND = {"shape": "island", "erode": True, "lattice": 257, "streams": 0.9, "size": 129, "towns": 5}
# Columns and rows to each side: from an even line of cells, and from an odd one.
STEPS = {
    "square": {"n": [(0, -1)] * 2, "e": [(1, 0)] * 2, "s": [(0, 1)] * 2, "w": [(-1, 0)] * 2},
    "hex": {
        "e": [(1, 0)] * 2,
        "ne": [(0, -1), (1, -1)],
        "se": [(0, 1), (1, 1)],
        "w": [(-1, 0)] * 2,
        "nw": [(-1, -1), (0, -1)],
        "sw": [(-1, 1), (0, 1)],
    },
    "hex-flat": {
        "n": [(0, -1)] * 2,
        "ne": [(1, -1), (1, 0)],
        "nw": [(-1, -1), (-1, 0)],
        "s": [(0, 1)] * 2,
        "se": [(1, 0), (1, 1)],
        "sw": [(-1, 0), (-1, 1)],
    },
}


def cells_of(made):
    cells = json.loads((made.folder / "cells.json").read_text())["cells"]
    return {(cell["column"], cell["row"]): cell for cell in cells}


def beyond(grid, at, side):
    across, down = STEPS[grid][side][at[grid == "hex"] % 2]
    return at[0] + across, at[1] + down


@pytest.fixture(scope="module", params=STEPS)
def board(request, saved):
    return request.param, saved(export="cells", grid=request.param, cells="24x22", **LAND)


@pytest.mark.parametrize("way", ["rivers", "roads"])
def test_what_leaves_a_cell_enters_its_neighbour(board, way):
    grid, cells = board[0], cells_of(board[1])
    links = [(at, side) for at, cell in cells.items() for side in cell[way]]
    assert len(cells) == 24 * 22
    assert len(links) > 20
    for at, side in links:
        assert side.translate(OPPOSITE) in cells[beyond(grid, at, side)][way]


def test_every_river_reaches_water(board):
    grid, cells = board[0], cells_of(board[1])
    reached = [at for at, cell in cells.items() if cell["water"] > 0.25]
    for at in reached:
        reached += {beyond(grid, at, side) for side in cells[at]["rivers"]} - set(reached)
    assert {at for at, cell in cells.items() if cell["rivers"]} <= set(reached)


def test_towns_stand_on_land_where_the_features_put_them(board):
    made, cells = board[1], cells_of(board[1])
    towns = {cell["town"]: cell for cell in cells.values() if cell["town"]}
    features = json.loads((made.folder / "features.geojson").read_text())["features"]
    true = {
        each["properties"]["name"]: each["geometry"]["coordinates"]
        for each in features
        if each["properties"]["kind"] == "town"
    }
    assert len(towns) >= 4
    for name, cell in towns.items():
        assert cell["type"] not in ("ocean", "coast", "lake")
        away = np.hypot(cell["east"] - true[name][0], cell["south"] + true[name][1])
        assert away < made.about["exports"]["cells"]["metres_per_column"]


def test_the_csv_and_the_picture_hold_the_same_cells(board):
    made, cells = board[1], cells_of(board[1])
    with (made.folder / "cells.csv").open(encoding="utf-8") as stream:
        for row, cell in zip(csv.DictReader(stream), cells.values(), strict=True):
            assert row.keys() == cell.keys()
            assert (row["type"], float(row["height"])) == (cell["type"], cell["height"])
            assert (row["roads"].split(), row["town"] or None) == (cell["roads"], cell["town"])
    types = json.loads((made.folder / "cells.json").read_text())["types"]
    picture = Image.open(made.folder / "cells.png")
    areas = {"#" + bytes(colour).hex(): count for count, colour in picture.getcolors(10**6)}
    commonest = max(types, key=lambda kind: sum(c["type"] == kind["name"] for c in cells.values()))
    assert max(areas, key=areas.get) == commonest["colour"]


def test_the_names_of_neighbouring_towns_take_other_lines_or_are_left_out():
    towns = [
        (f"Long {way} Miringthorpe", CELL * at) for at, way in enumerate(("Old", "New", "Far"))
    ]
    first, second = town_names(towns)
    assert (first.text, second.text) == (towns[0][0], towns[1][0])
    assert first.baseline[0].imag - second.baseline[0].imag > 2 * first.type.size


def test_a_cell_sums_up_its_whole_area(saved, grid_file):
    heights = np.full((65, 65), 100.0)
    heights[:, :8] = 900  # a quarter of the western cells, and far from their centres
    heights[44:, 32:] = -50  # most of the south-eastern one
    made = saved(from_=grid_file(heights), extent=6400, roughness=0, export="cells", cells=2)
    cells = cells_of(made)
    assert [(cell["east"], cell["south"]) for cell in cells.values()][:2] == [
        (1600, 1600),
        (4800, 1600),
    ]
    assert cells[0, 0]["height"] == pytest.approx(100 + 800 * 7.5 / 32, abs=5)
    assert cells[1, 0]["height"] == pytest.approx(100, abs=1)
    assert cells[1, 0]["temperature"] - cells[0, 0]["temperature"] == pytest.approx(1.2, abs=0.15)
    assert cells[1, 1]["water"] == pytest.approx(20.4 / 32, abs=0.02)
    assert (cells[1, 1]["type"], cells[1, 1]["cost"]) == ("coast", None)


def test_the_climate_decides_the_types(saved):
    def types(**climate):
        made = saved(export="cells", cells=8, relief=300, **climate)
        return {cell["type"] for cell in cells_of(made).values()}

    dry, wet = types(latitude=20, rain=0.05), types(latitude=5, rain=0.9)
    assert "desert" in dry - wet
    assert "jungle" in wet - dry


def test_a_recipe_replaces_the_types_and_replays(saved, write):
    recipe = write(
        "game.toml",
        'export = ["cells"]\ncells = 6\nsize = 33\n'
        '[[cell-types]]\nname = "Wasser"\nsea = [0.5, 1]\ncost = 0\n'
        '[[cell-types]]\nname = "Höhe"\nheight = [200, 9000]\ncost = 7\n'
        '[[cell-types]]\nname = "草"\n',
    )
    made = saved(recipe)
    cells = cells_of(made)
    for cell in cells.values():
        land = ("Höhe", 7) if cell["height"] >= 200 else ("草", 1)
        assert (cell["type"], cell["cost"]) == (
            ("Wasser", None) if cell["biome"] == "sea" else land
        )
    assert len({cell["type"] for cell in cells.values()}) == 3
    assert cells_of(saved(made.folder / "recipe.toml")) == cells


def test_an_unknown_biome_in_a_type_is_refused(tmp_path):
    world = terrain.generate(cell_types=[{"name": "wood", "biomes": ["forrest"]}], size=9)
    with pytest.raises(terrain.TerrainError, match="Did you mean forest"):
        world.save(tmp_path, export="cells")


def test_stretched_cells_are_noted_with_a_size_that_mends_them(saved):
    (note,) = saved(export="cells", cells="8x4", size=65).about["notes"]
    assert "2.00 times as tall" in note
    assert "--size 65x33" in note
    assert not saved(export="cells", cells="8x4", size="65x33").about["notes"]


@pytest.mark.parametrize("cells", ["0", "513", "4x", "3x4x5", "many"])
def test_bad_counts_are_refused(refused, cells):
    assert "N or WxH, each from 1 to 512" in refused("gen", "--export", "cells", "--cells", cells)
