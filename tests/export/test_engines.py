import json
import os
import shutil
import subprocess
import time
import tracemalloc
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from PIL import Image

import terrain

ENGINES = "unity,unreal,godot"


def picture(made, name):
    return np.asarray(Image.open(made.folder / name))


def red(path):
    return OpenEXR.File(str(path), separate_channels=True).channels()["R"].pixels


def in_unity(made):
    """Heights, and the x and z of their columns and rows, as Unity's importer finds them."""
    numbers = made.about["exports"]["unity"]
    side, (width, height, length) = numbers["resolution"], numbers["terrain_size"]
    (x, y, z), along = numbers["position"], np.linspace(0, 1, side)
    levels = np.fromfile(made.folder / "unity/height.raw", "<u2").reshape(side, side)
    return y + levels / 65536 * height, x + along * width, z + along * length


def in_unreal(made):
    numbers, levels = made.about["exports"]["unreal"], picture(made, "unreal/height.png")
    location, scale = (np.array(numbers[key]) / 100 for key in ("location", "scale"))
    x, y = (np.arange(side) - (side - 1) / 2 for side in numbers["resolution"])
    z = location[2] + (levels - 32768.0) / 128 * scale[2]
    return z, location[0] + x * scale[0], location[1] + y * scale[1]


def in_terrain3d(made):
    numbers = made.about["exports"]["godot"]
    heights = red(made.folder / "godot/height.exr") * numbers["import_scale"]
    x, z = (
        start + np.arange(side) * numbers["vertex_spacing"]
        for start, side in zip(numbers["import_position"], numbers["resolution"], strict=True)
    )
    return heights + numbers["height_offset"], x, z


def nearest(grid, xs, ys):
    return lambda x, y: grid[np.abs(ys - y).argmin(), np.abs(xs - x).argmin()]


@pytest.fixture(scope="module")
def square(saved):
    return saved(size=120, extent=8192, export=ENGINES, triangles=500)


def test_the_marker_in_each_engines_own_axes(marker):
    marker.check(lambda east, south: nearest(*in_unity(marker.saved))(east, -south), 30)
    marker.check(nearest(*in_unreal(marker.saved)), 30)
    marker.check(nearest(*in_terrain3d(marker.saved)), 30)


@pytest.mark.parametrize(
    ("engine", "weights", "north_is_bright"),
    [("unity", "splat", True), ("godot", "splat", True), ("unreal", "weight-sand", False)],
)
def test_the_pictures_lie_on_the_marker(marker, engine, weights, north_is_bright):
    def pixel(name, row, column):
        pixels = picture(marker.saved, f"{engine}/{name}.png")
        return pixels[round(row / 32 * len(pixels)), round(column / 64 * pixels.shape[1])]

    sand = pixel(weights, 27, 54)
    assert (sand if engine == "unreal" else sand[1]) == 255
    assert pixel("albedo", 27, 54)[:3].argmax() == 2
    assert pixel("albedo", 10, 10)[:3].min() > 200
    assert (pixel("normal", 14.5, 20)[1] > 230) == north_is_bright
    assert (pixel("normal", 21.5, 20)[1] < 25) == north_is_bright
    assert pixel("normal", 10, 6.5)[0] < 25


def test_each_engines_formula_gives_the_world_with_its_coast_at_zero(square):
    step = np.ptp(square.heights) / 60_000
    for heights, side, rows in (
        (in_unity(square)[0], 129, np.s_[::-1]),
        (in_unreal(square)[0], 127, np.s_[:]),
        (in_terrain3d(square)[0], 257, np.s_[:-1, :-1]),
    ):
        true = terrain.generate(seed=7, size=side, extent=8192).height[rows]
        assert true.min() < 0 < true.max()
        assert np.abs(heights - true).max() <= step
    assert [note.split()[-1] for note in square.about["notes"][:3]] == [
        "129x129.",
        "127x127.",
        "257x257.",
    ]


def test_a_size_that_suits_needs_no_note(saved):
    assert saved(size=33, export="unity").about["notes"] == []


def test_the_instructions_hold_the_numbers_of_terrain_json(square):
    for engine, keys in {
        "unity": ("terrain_size", "position"),
        "unreal": ("scale", "location", "components"),
        "godot": ("vertex_spacing", "resolution"),
    }.items():
        text = (square.folder / engine / "IMPORT.md").read_text()
        for key in keys:
            numbers = np.atleast_1d(square.about["exports"][engine][key])
            assert ", ".join(f"{number:.8g}" for number in numbers) in text


def test_an_oblongs_weights_still_sum_to_255_at_the_engines_sizes(saved):
    made = saved(size=(250, 90), export="unity,unreal")
    splat = picture(made, "unity/splat.png")
    weights = [picture(made, path) for path in made.folder.glob("unreal/weight-*.png")]
    assert splat.shape == (256, 256, 4)
    assert np.shape(weights) == (4, 127, 253)
    assert (splat.sum(axis=-1) == 255).all()
    assert (np.sum(weights, axis=0) == 255).all()


def test_an_oblong_keeps_its_corners_and_its_tiles_meet(saved):
    north, south = (saved(size=(65, 22), tile=(2, 3, y), export="unity,unreal") for y in (6, 7))
    for read, order in ((in_unity, -1), (in_unreal, 1)):
        (upper, _, ys), (lower, _, next_ys) = read(north), read(south)
        upper, lower = upper[::order], lower[::order]
        assert (upper[-1] == lower[0]).all()
        assert ys[::order][-1] == pytest.approx(next_ys[::order][0])
        # A size between two lattices smooths the ground a little.
        assert upper[-1, [0, -1]] == pytest.approx(north.heights[-1, [0, -1]], abs=15)


def test_the_control_map_blends_the_two_strongest_materials(square):
    bits = red(square.folder / "godot/control.exr").view(np.uint32)
    weights = picture(square, "godot/splat.png").astype(int)
    under, over = (
        np.take_along_axis(weights, (bits >> shift & 31)[..., None], -1)[..., 0]
        for shift in (27, 22)
    )
    assert (under + over == np.sort(weights)[..., 2:].sum(axis=-1)).all()
    assert np.abs((bits >> 14 & 255) - 255 * over / (under + over)).max() <= 0.5
    assert not (bits & 7).any()


def test_a_world_too_large_for_an_engine_says_so(saved):
    made = saved(size=33, extent=512_000, export="unity,godot", triangles=2)
    numbers = made.about["exports"]["godot"]
    assert (numbers["vertex_spacing"], numbers["import_scale"]) == (100, 0.05)
    assert any("100000 m across" in note for note in made.about["notes"])
    assert any("0.05 times its size" in note for note in made.about["notes"])


@pytest.mark.parametrize(
    ("extent", "tile", "regions", "note"),
    [
        (2000, (2, 3, -1), [3, -1], "--extent 1996.8 needs no scaling"),
        (1996.8, (2, 5, -5), [5, -5], None),
        (2048, (2, 15, -16), [15, -16], None),
        (2048, (2, 17, 0), [-15, 0], "by -32 regions in X and 0 in Z"),
        (1996.8, (2, 15, 10**9), [0, 0], "by -15 regions in X"),
        (25600, (2, 2, 0), [2, 0], "8192 at most"),
    ],
)
def test_terrain3d_takes_the_numbers_and_finds_the_region(saved, extent, tile, regions, note):
    made = saved(size=257, extent=extent, relief=50, tile=tile, export="godot", mesh_error=1000)
    numbers = made.about["exports"]["godot"]
    spacing = round(numbers["vertex_spacing"] / 0.05) * 0.05  # as its Inspector does
    assert spacing == pytest.approx(made.about["metres_per_sample"] * numbers["import_scale"])
    vertices = np.float32(numbers["import_position"]) / np.float32(spacing)
    assert (vertices // 256).tolist() == regions
    assert -4096 <= vertices.min() <= vertices.max() <= 4096 - 256
    notes = [each for each in made.about["notes"] if "Terrain3D" in each]
    assert [note in each for each in notes] == [True] * bool(note)


def test_an_oblong_tile_that_terrain3d_cannot_place_says_so(saved):
    made = saved(size=(257, 101), extent=512, tile=(1, 0, 1), export="godot", mesh_error=1000)
    assert any("will not meet its neighbours" in note for note in made.about["notes"])


def test_godots_instructions_cover_compression_units_and_what_was_not_tried(square):
    text = (square.folder / "godot/IMPORT.md").read_text()
    assert all(words in text for words in ("Disable Compression", "in vertices", "not tried"))


@pytest.mark.parametrize("size", [(2, 1025), (1025, 3)])
def test_a_thin_map_costs_no_more_memory_than_the_square(saved, size):
    def peak(size):
        tracemalloc.start()
        try:
            return saved(size=size, export="unity"), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    (thin, its_peak), (_, square_peak) = peak(size), peak(1025)
    assert its_peak < 1.5 * square_peak
    own_samples = tuple(slice(None, None, 1024 // (side - 1)) for side in size[::-1])
    error = in_unity(thin)[0][::-1][own_samples] - thin.heights
    assert np.abs(error).max() <= np.ptp(thin.heights) / 60_000


def test_godot_imports_the_scene_and_collides_with_the_marker(marker, needs, tmp_path):
    needs(shutil.which("godot3-server"), "godot3-server")
    project = tmp_path / "project"
    shutil.copytree(marker.saved.folder / "godot", project / "land")
    shutil.copy(Path(__file__).with_name("check_godot.gd"), project)
    (project / "project.godot").write_text("config_version=4\n")
    spacing = marker.saved.about["exports"]["godot"]["vertex_spacing"]
    places = [
        {"x": x + 1.3, "z": z + 0.7, "column": x / spacing, "row": z / spacing}
        for x, z, _ in marker.places()
    ]
    (project / "places.json").write_text(json.dumps(places))
    godot, home = ["godot3-server", "--path", project], os.environ | {"HOME": str(tmp_path)}

    # Only the editor imports, and it does not quit when it has.
    with subprocess.Popen([*godot, "--editor"], env=home) as editor:
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and not any(project.glob(".import/terrain.glb*.md5")):
            time.sleep(0.1)
        editor.kill()
    script = [*godot, "--script", "check_godot.gd"]
    out = subprocess.run(script, env=home, capture_output=True, text=True, timeout=60).stdout
    found = json.loads(out.partition("FOUND ")[2].splitlines()[0])
    heights = pytest.approx([height for *_, height in marker.places()], abs=30)
    assert found["rays"] == heights
    assert found["pixels"] == heights
    assert found["size"] == [256, 128]
    assert all(found["seen"])
    assert found["sun"] > 0
