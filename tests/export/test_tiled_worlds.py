"""Tiled maps by biome, with roads, in hexes, and from the user's tileset."""

import gzip
import os
import shutil
import subprocess
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import pytmx
from PIL import Image

import terrain
from terrain.export.tiled.mending import mended

LAND = {"shape": "island", "erode": True, "lattice": 257, "streams": 0.9, "size": 129, "towns": 5}
EXAMPLES = Path("/usr/share/doc/tiled/examples")
DESERT = "water=Cobblestone,grass=Desert,hills=Dirt,rock=Brick"
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def grid(made, name):
    return np.loadtxt(made.folder / f"tiled/{name}.csv", int, delimiter=",", ndmin=2)


def read(made):
    return pytmx.TiledMap(made.folder / "tiled/map.tmx")


def tilesets(made):
    """Each with the number of its first tile."""
    for each in ElementTree.parse(made.folder / "tiled/map.tmx").iter("tileset"):
        root = ElementTree.parse(made.folder / "tiled" / each.get("source")).getroot()
        yield int(each.get("firstgid")) - 1, root


def wang_ids(made, kind):
    return {
        first + int(tile.get("tileid")): list(map(int, tile.get("wangid").split(",")))
        for first, root in tilesets(made)
        for tile in root.findall(f"wangsets/wangset[@type='{kind}']/wangtile")
    }


def sides(made, *layers):
    """For each tile and side, whether any of the layers has a way through it."""
    ids = wang_ids(made, "edge") | {-1: [0] * 8}
    tiles = np.max([grid(made, layer) for layer in layers], axis=0)
    return np.array([[ids[tile][::2] for tile in row] for row in tiles], bool)


def assert_obeys_its_corner_set(made):
    ids, at = wang_ids(made, "corner"), grid(made, "corners")
    laid = np.array([[ids[tile][1::2] for tile in row] for row in grid(made, "map")]) - 1
    assert (laid == np.dstack((at[:-1, 1:], at[1:, 1:], at[1:, :-1], at[:-1, :-1]))).all()


def assert_alike(expected, drawn):
    """Qt and Pillow round a shadow's blend differently."""
    assert np.abs(expected.astype(int) - drawn).max() <= 2


def composed(made, size, corner_of):
    """The picture, from the CSV files and the tilesets' own pictures."""
    tiles = {}
    for first, root in tilesets(made):
        sheet = Image.open(made.folder / "tiled" / root.find("image").get("source")).convert("RGBA")
        keys = ("tilewidth", "tileheight", "margin", "spacing", "columns", "tilecount")
        width, height, margin, gap, columns, count = (int(root.get(key, 0)) for key in keys)
        for number in range(count):
            x, y = (
                margin + number % columns * (width + gap),
                margin + number // columns * (height + gap),
            )
            tiles[first + number] = sheet.crop((x, y, x + width, y + height))
    picture = Image.new("RGBA", size)
    for layer in "map", "rivers", "roads", "bridges", "towns":
        laid = np.ndenumerate(grid(made, layer))  # Tiled draws from the top down
        for (row, column), tile in sorted(laid, key=lambda each: corner_of(*each[0])[1]):
            if tile >= 0:
                picture.alpha_composite(tiles[tile], corner_of(row, column))
    return np.asarray(picture)


@pytest.fixture
def rasterized(needs, tmp_path):
    needs(shutil.which("tmxrasterizer"), "Tiled's tmxrasterizer")

    def rasterized(made):
        hidden = ["--hide-layer", "Scatter", "--hide-layer", "Names", "--no-smoothing"]
        command = ["tmxrasterizer", *hidden, made.folder / "tiled/map.tmx", tmp_path / "map.png"]
        subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True)
        return Image.open(tmp_path / "map.png").convert("RGBA")

    return rasterized


@pytest.fixture
def examples(needs):
    needs((EXAMPLES / "desert.tsx").exists(), "Tiled's examples")
    return EXAMPLES


@pytest.fixture(scope="module")
def island(saved):
    return saved(export="tiled,scatter", tiled_ground="biome", tiled_size=64, rain=0.35, **LAND)


def test_the_ground_follows_the_climate(saved):
    def ground(**climate):
        made = saved(
            export="tiled", tiled_ground="biome", size=33, relief=300, tiled_pixels=8, **climate
        )
        assert_obeys_its_corner_set(made)
        names = np.array(made.about["exports"]["tiled"]["terrains"])[grid(made, "corners")]
        return set(names.ravel())

    dry, wet, cold = (
        ground(latitude=20, rain=0.05),
        ground(latitude=5, rain=0.9),
        ground(latitude=55),
    )
    assert "desert" in dry - wet - cold
    assert {"jungle", "marsh"} <= wet - dry
    assert "tundra" in cold - wet - dry


def test_tiled_draws_the_biome_map_that_we_mean(island, rasterized):
    assert_obeys_its_corner_set(island)
    drawn = rasterized(island)
    assert_alike(composed(island, drawn.size, lambda r, c: (16 * c, 16 * r)), drawn)


def test_roads_join_up_and_cross_rivers_on_walkable_bridges(island):
    roads = sides(island, "roads", "bridges")
    assert roads.sum() > 100
    assert (roads[:-1, :, 2] == roads[1:, :, 0]).all()
    assert (roads[:, :-1, 1] == roads[:, 1:, 3]).all()
    crossings = roads.any(axis=-1) & (grid(island, "rivers") >= 0) & (grid(island, "towns") < 0)
    assert crossings.any()
    assert (grid(island, "bridges")[crossings] >= 0).all()
    assert grid(island, "walkable")[roads.any(axis=-1)].all()


def test_every_town_of_an_island_can_be_walked_to(island):
    def reached(start, is_open):
        found = {start}
        for row, column in (frontier := [start]):
            for cell in ((row + down, column + across) for down, across in STEPS):
                if cell not in found and 0 <= min(cell) <= max(cell) < 64 and is_open[cell]:
                    found.add(cell)
                    frontier.append(cell)
        return found

    names = [each for each in read(island).get_layer_by_name("Names") if each.type == "town"]
    towns = {(int(each.y // 16), int(each.x // 16)) for each in names}
    assert towns == set(map(tuple, np.argwhere(grid(island, "towns") >= 0).tolist()))
    assert all(each.name for each in names)
    dry = grid(island, "corners") >= 2
    is_land, together = dry[:-1, :-1] | dry[1:, :-1] | dry[:-1, 1:] | dry[1:, 1:], 0
    for town in towns:
        neighbours = towns & reached(town, is_land)
        assert neighbours <= reached(town, grid(island, "walkable"))
        together = max(together, len(neighbours))
    assert together >= 4


@pytest.mark.parametrize("ground", [None, "biome"])
def test_no_tree_stands_on_sand_water_or_a_road(saved, ground):
    made = saved(export="tiled,scatter", tiled_ground=ground, tiled_size=64, **LAND)
    trees = [each for each in read(made).get_layer_by_name("Scatter") if each.type == "tree"]
    corners, roads = grid(made, "corners"), grid(made, "roads")
    assert len(trees) > 50
    for tree in trees:
        row, column = int(tree.y + 12) // 16, int(tree.x + 8) // 16
        assert corners[row : row + 2, column : column + 2].min() > 2
        assert roads[row, column] < 0


def test_rivers_and_roads_meet_across_the_joins_of_tiles(saved):
    crossed = {"rivers": 0, "roads": 0}
    maps = {
        (x, y): saved(export="tiled", tile=(1, x, y), tiled_size=48, tiled_pixels=8, **LAND)
        for x, y in product((0, 1), repeat=2)
    }
    for way, layers in ("rivers", ["rivers"]), ("roads", ["roads", "bridges"]):
        whole = np.vstack([np.hstack([sides(maps[x, y], *layers) for x in (0, 1)]) for y in (0, 1)])
        corners = np.vstack([np.hstack([grid(maps[x, y], "map") for x in (0, 1)]) for y in (0, 1)])
        ids = wang_ids(maps[0, 0], "corner")
        shows = np.array([[way == "roads" or max(ids[t]) > 2 for t in row] for row in corners])
        for near, far, both in (
            (whole[47, :, 2], whole[48, :, 0], shows[47] & shows[48]),
            (whole[:, 47, 1], whole[:, 48, 3], shows[:, 47] & shows[:, 48]),
        ):
            assert (near == far)[both].all()
            crossed[way] += near[both].sum()
    assert min(crossed.values()) >= 2


@pytest.mark.parametrize(("shape", "pixels"), [("hex", 32), ("hex-flat", 16), ("hex", 9)])
def test_hexes_fill_the_map_and_show_their_cells(saved, rasterized, shape, pixels):
    made = saved(export="tiled,cells", grid=shape, cells="14x12", tiled_pixels=pixels, **LAND)
    world, drawn = read(made), rasterized(made)
    assert (world.orientation, world.width, world.height) == ("hexagonal", 14, 12)
    rows = (made.folder / "cells.csv").read_text("utf-8").splitlines()[1:]
    types = [world.get_tile_properties(x, y, 0)["type"] for y in range(12) for x in range(14)]
    assert types == [row.split(",")[6] for row in rows]
    width, height, side = world.tilewidth, world.tileheight, int(world.hexsidelength)

    def corner_of(row, column):
        if shape == "hex":
            return column * width + row % 2 * width // 2, row * (height + side) // 2
        return column * (width + side) // 2, row * height + column % 2 * height // 2

    expected = composed(made, drawn.size, corner_of)
    assert_alike(expected, drawn)
    assert expected[height:-height, width:-width, 3].all()


def test_tileds_desert_gets_only_tiles_that_it_has(saved, examples, rasterized):
    made = saved(
        export="tiled",
        tileset=examples / "desert.tsx",
        tileset_terrains=DESERT,
        tiled_size=40,
        **LAND,
    )
    assert_obeys_its_corner_set(made)
    drawn, about = rasterized(made), made.about["exports"]["tiled"]
    assert_alike(composed(made, drawn.size, lambda r, c: (32 * c, 32 * r)), drawn)
    assert read(made).tilewidth == 32
    assert 45 not in grid(made, "map")  # its probability is 0
    ours = grid(saved(export="tiled", tiled_size=40, **LAND), "corners")
    changed = (np.array((2, 2, 0, 0, 3, 1, 1))[ours] != grid(made, "corners")).sum()
    assert 0 < about["changed_corners"] == changed < 0.06 * ours.size
    assert f"changed {changed} of 1,681 corners" in about["notes"][-1]
    again = saved(made.folder / "recipe.toml")
    for name in made.about["files"]:
        assert (again.folder / name).read_bytes() == (made.folder / name).read_bytes(), name


def test_tilesets_inside_tileds_maps_are_matched_by_name(saved, examples, rasterized, tmp_path):
    outside = tmp_path / "outside.tmx"
    outside.write_bytes(gzip.decompress((examples / "orthogonal-outside.tmx.gz").read_bytes()))
    shutil.copy(examples / "buch-outdoor.png", tmp_path)
    for file, orientation in (
        (outside, "orthogonal"),
        (examples / "isometric_grass_and_water.tmx", "isometric"),
    ):
        made = saved(export="tiled", tileset=file, size=21, shape="island")
        assert_obeys_its_corner_set(made)
        assert read(made).orientation == orientation
        names = np.array(made.about["exports"]["tiled"]["terrains"])[grid(made, "corners")]
        assert ((names == "Water") == (made.heights <= 0)).all()
        drawn = rasterized(made)
        _, green, blue, _ = drawn.getpixel((drawn.width // 2, drawn.height // 2))
        assert green > blue


@pytest.fixture
def old_tileset(tmp_path):
    """As Tiled wrote one before 1.5, saved on Windows, with its picture in another folder."""
    (tmp_path / "Art Work").mkdir()
    Image.new("RGB", (32, 32)).save(tmp_path / "Art Work/Meer & Land.PNG")
    tiles = "".join(f'<tile id="{n}" terrain="{",".join(f"{n:04b}")}"/>' for n in range(16))
    text = (
        '<?xml version="1.0" encoding="UTF-8"?>\r\n<tileset name="x" tilewidth="8" tileheight="8">'
        '<image source="Art Work\\Meer &amp; Land.PNG"/><terraintypes><terrain name="Meer"/>'
        f'<terrain name="Grün"/></terraintypes>{tiles}</tileset>'
    )
    (file := tmp_path / "My Tiles.tsx").write_text(text, "utf-8-sig")
    return file


def test_an_old_tileset_opens_and_replays(saved, old_tileset):
    made = saved(
        export="tiled",
        size=17,
        tileset=old_tileset,
        tileset_terrains={"water": "meer", "grass": "Grün"},
    )
    dry = made.heights > 0
    expected = 8 * dry[:-1, :-1] + 4 * dry[:-1, 1:] + 2 * dry[1:, :-1] + dry[1:, 1:]
    shutil.rmtree(old_tileset.parent / "Art Work")
    assert (grid(saved(made.folder / "recipe.toml"), "map") == expected).all()


@pytest.mark.parametrize(
    ("old", "new", "table", "message"),
    [
        ("", "", None, "It has Meer, Grün"),
        ("", "", "water=Mer", "Choose from Meer, Grün"),
        ("", "", "lava=Meer", "'lava' is not known"),
        ("", "", "water", "give pairs such as"),
        ("</tileset>", "", None, "not a Tiled tileset"),
        ("terraintypes", "other", None, "has no terrain set"),
        ("Land.PNG", "Sand.PNG", None, "cannot read .*Sand.PNG"),
        ("Land.PNG", "Land.txt", None, "no picture"),
        ('tilewidth="8"', 'tilewidth="0"', None, "damaged"),
        ('id="3"', 'id="99"', None, "names a tile or terrain that it lacks"),
        ("0,0,0,0", "0,0,,0", "water=Meer", "no tile that is all 'Meer'"),
    ],
)
def test_a_bad_tileset_is_refused_before_any_file(old_tileset, tmp_path, old, new, table, message):
    old_tileset.write_bytes(old_tileset.read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(terrain.TerrainError, match=message):
        terrain.generate(size=9, tileset=old_tileset, tileset_terrains=table).save(
            tmp_path / "out", export="tiled"
        )
    assert not (tmp_path / "out").exists()


def test_mending_finds_the_fewest_changes_on_maps_small_enough_to_try_every_way():
    # Terrains 1 and 2 each meet only 0, and never across a diagonal.
    tiles = [
        t
        for other in (1, 2)
        for t in product((0, other), repeat=4)
        if not t[0] == t[3] != t[1] == t[2]
    ]
    exists = np.zeros((3,) * 4, bool)
    exists[tuple(np.transpose(tiles))] = True

    def is_valid(at):
        return exists[at[..., :-1, :-1], at[..., :-1, 1:], at[..., 1:, :-1], at[..., 1:, 1:]].all(
            axis=(-1, -2)
        )

    every = np.indices((3,) * 12, np.uint8).reshape(12, -1).T.reshape(-1, 4, 3)
    valid, generator = every[is_valid(every)], np.random.default_rng(1)
    for wanted in generator.integers(0, 3, (30, 4, 3), np.uint8):
        laid = mended(wanted, tiles)
        assert is_valid(laid)
        assert (laid != wanted).sum() == (valid != wanted).sum(axis=(1, 2)).min()
    assert is_valid(mended(generator.integers(0, 3, (40, 50), np.uint8), tiles))


def test_mending_uses_a_terrain_that_the_map_lacks_and_survives_a_set_with_no_transitions():
    wanted = np.repeat([[1] * 4 + [2] * 5], 6, axis=0).astype(np.uint8)
    laid = mended(wanted, [t for other in (1, 2) for t in product((0, other), repeat=4)])
    assert (laid != wanted).sum() == (laid == 0).sum() == 6
    assert (mended(wanted, [(1,) * 4, (2,) * 4]) == 2).all()
