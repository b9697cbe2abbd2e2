import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import terrain
from terrain import pipeline
from terrain.jobs import bake
from terrain.jobs.pyramid import pyramid


def read(path):
    return np.load(path) if str(path).endswith(".npy") else np.asarray(Image.open(path))


def manifest_of(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


def stitched(pattern, zoom, overlap=1):
    """One array from a zoom's tiles, which must agree where they overlap."""
    side = range(2**zoom)
    tiles = {(y, x): read(pattern.format(z=zoom, x=x, y=y)) for y in side for x in side}
    rows, columns, *channels = tiles[0, 0].shape
    down, across = rows - overlap, columns - overlap
    shape = (down * len(side) + overlap, across * len(side) + overlap, *channels)
    whole = np.zeros(shape, tiles[0, 0].dtype)
    places = {(y, x): np.s_[y * down :, x * across :] for y, x in tiles}
    for key, tile in tiles.items():
        whole[places[key]][:rows, :columns] = tile
    assert all(np.array_equal(whole[places[key]][:rows, :columns], tiles[key]) for key in tiles)
    return whole


@pytest.mark.parametrize(
    ("options", "tile_size", "whole_size"),
    [
        ("--contours", "33", "129"),
        ("--wrap", "26x13", "101x49"),
        ("--shape island --erode --lattice 129", "65", "257"),
    ],
)
def test_stitched_tiles_equal_one_large_map(run, options, tile_size, whole_size):
    shared = ("--seed", 5, "--layers", "normal", "--export", "npy", *options.split())
    assert run("tiles", *shared, "--zoom", 2, "--size", tile_size, "-o", "tiles").status == 0
    assert run("gen", *shared, "--size", whole_size, "-o", "whole").status == 0
    heights = read("whole/height.npy")
    assert np.array_equal(stitched("tiles/npy/{z}/{x}/{y}.npy", 2), heights)
    for layer in ("map", "normal"):
        joined = stitched(f"tiles/{layer}/{{z}}/{{x}}/{{y}}.png", 2)
        assert np.array_equal(joined, read(f"whole/{layer}.png"))

    manifest = manifest_of("tiles")
    low, step = manifest["height_min"], (manifest["height_max"] - manifest["height_min"]) / 65535
    metres = low + stitched("tiles/height/{z}/{x}/{y}.png", 2) * step
    assert np.abs(metres - heights).max() < 0.52 * step
    spacing = json.loads(Path("whole/terrain.json").read_text())["metres_per_sample"]
    assert manifest["tiles"] == [
        {"zoom": 2, "x": [0, 3], "y": [0, 3], "metres_per_sample": spacing}
    ]


def test_far_tiles_are_those_of_gen_whatever_the_jobs(run, contents):
    command = ("tiles", "--seed", 1, "--size", 17, "--scale", 2, "--zoom", "3-4")
    command += ("--x", "-1-0", "--y", 499_999_999)
    assert "Wrote 10 tiles" in run(*command, "--jobs", 1, "-o", "one").out
    run(*command, "--jobs", 2, "-o", "two")
    assert contents("one") == contents("two")
    for tile in ("3/-1/499999999", "4/-2/999999998", "4/1/999999999"):
        run("gen", "one/recipe.toml", "--tile", tile, "-o", "single")
        for layer in ("map", "height"):
            assert contents("one")[f"{layer}/{tile}.png"] == contents("single")[f"{layer}.png"]


def test_tile_meshes_open_with_their_textures_and_meet_along_their_edge(run):
    command = ("tiles", "--seed", 1, "--size", 33, "--zoom", 3, "--x", 0, "--y", "-1-0")
    said = run(*command, "--export", "glb,obj", "--lods", 2, "--mesh-error", 20, "-o", "out").out
    manifest = manifest_of("out")
    assert 0 < manifest["mesh_error"] <= 20
    assert f"{manifest['mesh_error']:.4g} m" in said
    named = {each.format(z=3, x=0, y=y) for each in manifest["files"] for y in (-1, 0)}
    assert named == {p.relative_to("out").as_posix() for p in Path("out").glob("[!.]*/3/0/*")}

    def edge(file):
        scene = trimesh.load_scene(file)
        materials = [part.visual.material for part in scene.geometry.values()]
        pictures = [
            getattr(m, "image", None) or getattr(m, "baseColorTexture", None) for m in materials
        ]
        assert (33, 33) in [picture.size for picture in pictures if picture]
        return {(x, y) for part in scene.dump() for x, y, z in part.vertices.round(2) if z == 0}

    heights = terrain.generate(seed=1, size=33, tile=(3, 0, 0)).height[0]
    spacing = manifest["tiles"][0]["metres_per_sample"]
    for kind in ("glb", "obj"):
        shared = np.array(
            list(edge(f"out/{kind}/3/0/-1.{kind}") & edge(f"out/{kind}/3/0/0-lod1.{kind}"))
        )
        for column, height in enumerate(heights):
            assert np.abs(shared - (column * spacing, height)).sum(axis=1).min() < 0.02


def test_erosion_runs_once_for_a_whole_set(run_apart, rigged, tmp_path):
    counting = rigged("""
        from terrain.land.erosion.lattice import stages
        def counted(*arguments, erode=stages.erode):
            print("Eroding", flush=True)
            return erode(*arguments)
        stages.erode = counted
    """)
    options = ("--seed", 1, "--erode", "--lattice", 129, "--size", 17, "--zoom", "0-2", "--jobs", 2)
    done = run_apart("tiles", *options, "-o", "out", env=counting)
    assert (done.returncode, done.stdout.count("Eroding")) == (0, 1)
    terrain.generate(seed=1, erode=True, lattice=129, size=129).save(tmp_path / "whole")
    assert (tmp_path / "out/rivers.geojson").read_text() == (
        tmp_path / "whole/rivers.geojson"
    ).read_text()


def test_a_set_grows_mends_itself_and_keeps_the_seed_it_picked(run, contents):
    command = ("tiles", "--size", 9, "--jobs", 1, "-o", "out")
    assert "Wrote 2 tiles" in run(*command, "--zoom", 2, "--x", 1, "--y", "1-2").out
    seed = manifest_of("out")["seed"]
    assert "Wrote 5 tiles" in run(*command, "--zoom", "0-1").out
    assert [(each["zoom"], each["y"]) for each in manifest_of("out")["tiles"]] == [
        *((0, [0, 0]), (1, [0, 1]), (2, [1, 2]))
    ]
    Path("out/height/1/0/1.png").unlink()
    assert "Wrote 15 tiles to out; 6 already" in run(*command, "--zoom", "0-2").out
    run("tiles", "--size", 9, "--zoom", "0-2", "--seed", seed, "-o", "fresh")
    assert contents("out") == contents("fresh")

    shutil.rmtree("out/.terrain-tiles")
    assert f"seed {seed}\n" in run(*command, "--zoom", 2).out
    changed = run(*command, "--zoom", "0-1", "--sea", 0.6).out
    assert "Wrote 5 tiles" in changed
    assert "tiles of an earlier recipe" in changed
    assert [each["zoom"] for each in manifest_of("out")["tiles"]] == [0, 1]


def test_killed_while_a_recipe_changes_it_vouches_for_nothing_and_ends_as_an_unbroken_run(
    run, run_apart, killed_at_rename, contents
):
    command = ("tiles", "--size", 9, "--zoom", "0-2", "--jobs", 1)
    run(*command, "--seed", 1, "-o", "out")
    assert run_apart(*command, "--seed", 2, "-o", "out", env=killed_at_rename(20)).returncode == 9
    assert manifest_of("out")["tiles"] == []
    assert "already up to date" in run(*command, "--seed", 2, "-o", "out").out
    run(*command, "--seed", 2, "-o", "whole")
    assert contents("out") == contents("whole")


def test_web_tiles_join_without_overlap_and_decode_to_the_heights(run):
    command = ("tiles", "--seed", 3, "--web", "-o", "web", "--zoom")
    assert run(*command, "0-1", "--url", "http://localhost:8000/maps").status == 0
    world = terrain.generate(seed=3, size=513)
    colours = stitched("web/map/{z}/{x}/{y}.png", 1, overlap=0)
    assert np.array_equal(colours, np.asarray(world.image())[:512, :512])
    coded = stitched("web/terrain-rgb/{z}/{x}/{y}.png", 1, overlap=0)
    metres = coded @ [65536.0, 256.0, 1.0] / 10 - 10000
    assert np.abs(metres - world.height[:512, :512]).max() < 0.051

    tilejson = json.loads(Path("web/terrain-rgb/tiles.json").read_text())
    assert tilejson["tiles"] == ["http://localhost:8000/maps/terrain-rgb/{z}/{x}/{y}.png"]
    assert (tilejson["tilejson"], tilejson["minzoom"], tilejson["maxzoom"]) == ("3.0.0", 0, 1)
    assert tilejson["bounds"] == pytest.approx([-180, -85.051129, 180, 85.051129])
    run("tiles", "--web", "--zoom", 2, "--x", 2, "--y", 1, "-o", "part")
    part = json.loads(Path("part/map/tiles.json").read_text())
    assert part["tiles"] == ["http://localhost:8000/map/{z}/{x}/{y}.png"]
    assert part["bounds"] == pytest.approx([0, 0, 90, 66.51326])


def test_a_fault_that_every_tile_meets_stops_the_run(run, write, monkeypatch):
    monkeypatch.setattr(bake, "MOST_FAILURES", 10)
    write("out/height", "the user's file, where a folder should go")
    status, _, errors = run("tiles", "--size", 5, "--zoom", 4, "--jobs", 1, "-o", "out")
    assert status == 1
    assert "tile 4/0/0: cannot write" in errors
    assert "Stopped" in errors
    assert len(errors.splitlines()) < 100
    assert manifest_of("out")["tiles"] == []


def test_streamed_chunks_share_their_worlds_fixed_work(monkeypatch):
    calls, surface = [], pipeline.base_land
    monkeypatch.setattr(pipeline, "base_land", lambda *a: calls.append(a) or surface(*a))
    for x in range(4):
        assert terrain.generate(seed="streamed", size=17, tile=(3, x, -x)).height.any()
    assert len(calls) == 1


@given(st.integers(-9, 9), st.integers(-9, 9), st.integers(1, 3), st.integers(1, 9))
def test_jobs_hold_every_tile_over_the_same_ground_once(x, y, side, length):
    top, _, bottom = pyramid(range(2, 5), range(x, x + side), range(y, y + side + 1))
    tiles = [tile for _, run in bottom.runs(length) for tile in run]
    assert len(set(tiles)) == len(tiles) == 16 * side * (side + 1) == bottom.tiles
    assert {(2, x // 4, y // 4) for _, x, y in tiles} == {t for _, r in top.runs(1) for t in r}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--zoom 0-20 --size 257", "1,466,015,503,701 tiles, about 387 PB"),
        ("--zoom 6 --size 16385", "4,096 tiles, about 4.4 TB"),
        ("--zoom 31", "--zoom"),
        ("--zoom 5-2", "backwards"),
        ("--x 1", "--zoom"),
        ("--zoom 0-1 --x 1000000000", "10^9"),
        ("--zoom 1 --x 1-2 --erode", "--erode covers only"),
        ("--zoom 1 --y -1 --web", "--web covers only"),
        ("--web --size 513", "--size"),
        ("--web --export glb", "--export"),
        ("--url http://localhost/", "--web"),
        ("--web --url maps", "--url"),
        ("--tile 1/0/0", "--tile"),
        ("figure.toml", "figure"),
        ("--strength 0.2", "--erode"),
        ("-o mine", "recipe.toml"),
    ],
)
def test_bad_input_is_refused_before_any_work(refused, write, arguments, cause):
    write("figure.toml", 'kind = "hanoi"')
    write("mine/recipe.toml", "sea = 0.2")
    assert cause in refused("tiles", *arguments.split())
