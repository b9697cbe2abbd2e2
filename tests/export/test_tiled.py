import os
import shutil
import subprocess
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
import pytmx
from PIL import Image

from terrain.draw.palette import Palette, Ramp
from terrain.export.tiled import tileset

BY_HEIGHT = tileset.by_height()
STEPS = {0: (-1, 0), 2: (0, 1), 4: (1, 0), 6: (0, -1)}  # by their place in a Wang ID


def grid(made, name):
    return np.loadtxt(made.folder / f"tiled/{name}.csv", int, delimiter=",", ndmin=2)


def wang_set(made, kind):
    root = ElementTree.parse(made.folder / "tiled/tileset.tsx")
    found = root.find(f"wangsets/wangset[@type='{kind}']")
    ids = {
        int(tile.get("tileid")): list(map(int, tile.get("wangid").split(",")))
        for tile in found.iter("wangtile")
    }
    return [colour.get("name") for colour in found.iter("wangcolor")], ids


@pytest.fixture(scope="module")
def island(saved):
    options = {"shape": "island", "erode": True, "lattice": 257, "streams": 0.9, "size": 129}
    return saved(export="tiled,scatter", tiled_size=96, tiled_pixels=12, **options)


def test_the_marker_as_pytmx_reads_it(marker):
    world = pytmx.TiledMap(marker.saved.folder / "tiled/map.tmx")
    assert (world.width, world.height, world.tilewidth) == (64, 32, 16)
    expected = {900: ("snow", False), 40: ("grass", True), -200: ("deep-water", False)}
    for east, south, height in marker.places():
        tile = world.get_tile_properties(int(east / 50), int(south / 50), 0)
        assert (tile["type"], tile["walkable"]) == expected[height]


def test_the_csv_files_are_the_maps_layers(island):
    world = pytmx.TiledMap(island.folder / "tiled/map.tmx")
    blocked = np.zeros((96, 96), bool)
    for layer, name in (("Ground", "map"), ("Rivers", "rivers")):
        gids = world.get_layer_by_name(layer).data
        tiles = [[world.tiledgidmap[gid] - 1 if gid else -1 for gid in row] for row in gids]
        assert tiles == grid(island, name).tolist()
        blocked |= [
            [gid > 0 and not world.tile_properties[gid]["walkable"] for gid in row] for row in gids
        ]
    assert (grid(island, "walkable") == ~blocked).all()


def test_the_wang_set_has_every_combination_and_the_map_obeys_it(island):
    names, ids = wang_set(island, "corner")
    assert names == island.about["exports"]["tiled"]["terrains"]
    assert {tuple(each[1::2]) for each in ids.values()} == set(product(range(1, 8), repeat=4))
    laid = np.array([[ids[tile][1::2] for tile in row] for row in grid(island, "map")]) - 1
    at = grid(island, "corners")
    assert (laid == np.dstack((at[:-1, 1:], at[1:, 1:], at[1:, :-1], at[:-1, :-1]))).all()


def test_the_shore_is_where_the_heights_cross_zero(saved):
    made = saved(size=(41, 30), export="tiled")
    assert ((grid(made, "corners") < 2) == (made.heights <= 0)).all()


@pytest.mark.parametrize("pixels", [8, 16, 37])
def test_each_tile_shows_its_terrains_at_its_corners(pixels):
    terrains, _ = tileset._ground(BY_HEIGHT, pixels)
    assert (terrains[:, [0, 0, -1, -1], [0, -1, 0, -1]] == BY_HEIGHT.corners).all()
    # Any two tiles that can lie side by side differ there by a pixel of the border's slant at most.
    for near, far, own, other in (
        (terrains[:, :, -1], terrains[:, :, 0], [1, 3], [0, 2]),
        (terrains[:, -1], terrains[:, 0], [2, 3], [0, 1]),
    ):
        for pair in product(range(7), repeat=2):
            ones = np.unique(near[(BY_HEIGHT.corners[:, own] == pair).all(axis=1)], axis=0)
            others = np.unique(far[(BY_HEIGHT.corners[:, other] == pair).all(axis=1)], axis=0)
            assert (ones[:, None] != others).sum(axis=-1).max() <= 1


def test_the_tileset_takes_the_palettes_colours():
    sheet = tileset.draw_tileset(
        BY_HEIGHT, Palette(Ramp.even([(200, 0, 0)]), Ramp.even([(0, 0, 200)])), 16
    )
    assert sheet[0, 0].tolist() == [200, 0, 0, 255]
    assert sheet[0, 16 * 12].tolist() == [0, 0, 200, 255]


def test_every_river_tile_joins_a_river_or_open_water(island):
    rivers, corners = grid(island, "rivers"), grid(island, "corners")
    _, ids = wang_set(island, "edge")
    assert (rivers >= 0).sum() > 20
    for row, column in np.argwhere(rivers >= 0):
        for side, (down, across) in STEPS.items():
            if ids[rivers[row, column]][side]:
                r, c = row + down, column + across
                if rivers[r, c] >= 0:
                    assert ids[rivers[r, c]][(side + 4) % 8]
                else:
                    assert corners[r : r + 2, c : c + 2].max() < 2


def test_objects_are_scatter_points_on_dry_tiles(island):
    objects = pytmx.TiledMap(island.folder / "tiled/map.tmx").get_layer_by_name("Scatter")
    points = np.loadtxt(island.folder / "scatter.csv", delimiter=",", skiprows=1, usecols=(2, 3))
    points *= 12 / island.about["exports"]["tiled"]["metres_per_tile"]
    corners, rivers = grid(island, "corners"), grid(island, "rivers")
    assert len({each.id for each in objects}) == len(objects) > 50
    for each in objects:
        foot = np.array((each.x + 6, each.y + 9))  # pytmx gives the top left
        assert np.abs(points - foot).max(axis=1).min() <= 0.51
        column, row = (foot // 12).astype(int)
        assert corners[row : row + 2, column : column + 2].min() >= 2
        assert rivers[row, column] < 0


def test_tiled_draws_the_pixels_that_we_mean(island, needs, tmp_path):
    needs(shutil.which("tmxrasterizer"), "Tiled's tmxrasterizer")

    def drawn(*flags):
        command = ["tmxrasterizer", *flags, island.folder / "tiled/map.tmx", tmp_path / "map.png"]
        subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True)
        return np.asarray(Image.open(tmp_path / "map.png").convert("RGB"))

    sheet = np.asarray(Image.open(island.folder / "tiled/tileset.png"))
    tiles = sheet.reshape(-1, 12, sheet.shape[1] // 12, 12, 4).swapaxes(1, 2).reshape(-1, 12, 12, 4)
    ground, rivers = grid(island, "map"), grid(island, "rivers")
    covered = (rivers >= 0)[..., None, None, None] & (tiles[rivers][..., 3:] > 0)
    expected = np.where(covered, tiles[rivers], tiles[ground])[..., :3]
    expected = expected.swapaxes(1, 2).reshape(96 * 12, 96 * 12, 3)
    assert (drawn("--hide-layer", "Scatter") == expected).all()
    assert 0 < (drawn() != expected).any(axis=-1).mean() < 0.3


def test_neighbouring_maps_join(saved):
    whole = saved(size=33, export="tiled")
    tile = saved(size=17, tile=(1, 1, 1), export="tiled")
    assert (grid(tile, "map") == grid(whole, "map")[16:, 16:]).all()
