import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
from gdtoolkit.parser import parser
from PIL import Image
from trimesh.transformations import quaternion_matrix

from terrain.scenery.lattice import height_at

HERE = Path(__file__).parent
EXPORTS = "scene,godot-project,godot3-project,unity,unreal"
SMALL = {"seed": 3, "extent": 384, "relief": 25, "size": 33}


@pytest.fixture(scope="module")
def made(saved):
    return saved(seed=3, extent=768, relief=45, size=257, rivers=True, towns=1, export=EXPORTS)


def ground(made, east, south):
    spacing = made.about["metres_per_sample"]
    return height_at(made.heights, np.atleast_1d(south) / spacing, np.atleast_1d(east) / spacing)


def node(needs, module, script, *files):
    found = shutil.which("node") and subprocess.run(["node", "-e", f"require.resolve('{module}')"])
    needs(found and found.returncode == 0, f"Node.js with {module} on NODE_PATH")
    return json.loads(subprocess.check_output(["node", HERE / script, *files]))


def test_the_khronos_validator_finds_no_fault(needs, made):
    assert node(needs, "gltf-validator", "validate_gltf.js", *made.folder.rglob("*.glb")) == []


def test_in_three_js_props_neither_float_nor_sink(needs, made):
    found = node(needs, "three", "load_scene.js", made.folder / "scene.glb")
    built = [name for name in found["names"] if name.startswith(("house", "bridge"))]
    assert {"Ground", "Sea", "Rivers_and_lakes", "Start"} <= set(found["names"])
    assert built and found["instances"] + len(built) == made.about["exports"]["scene"]["props"]
    assert len(found["gaps"]) > 30
    for name, gap in found["gaps"]:
        assert (-1 if name.startswith("rock") else -0.01) < gap < 0.01, name  # rocks are bedded in


def test_in_godot_3_the_player_falls_lands_and_walks(needs, made):
    needs(shutil.which("godot3-server"), "godot3-server")
    command = ["godot3-server", "--path", made.folder / "godot3-project", "--fixed-fps", "60"]
    done = subprocess.run(
        [*command, "-s", HERE / "walk_godot.gd"], capture_output=True, text=True, timeout=200
    )
    assert "SCRIPT ERROR" not in done.stderr
    stages = [json.loads(line) for line in re.findall("STAGE (.*)", done.stdout)]
    assert [on_floor for *_, on_floor in stages] == [False, True, True]
    falling, landed, walked = (up - ground(made, x, z)[0] for _, (x, up, z), _ in stages)
    assert 3 < falling < 5.4 and abs(landed) < 0.12 and abs(walked) < 0.12
    east, _, south = np.subtract(stages[2][1], stages[1][1])
    bearing = np.radians(made.about["exports"]["godot3-project"]["start"]["bearing"])
    assert east * np.sin(bearing) - south * np.cos(bearing) > 5


def test_the_godot_4_project_parses_and_shares_the_twins_data(made, contents):
    four, three = (contents(made.folder / name) for name in ("godot-project", "godot3-project"))
    assert sum(name.endswith(".gd") for name in four) == 7
    for name, data in four.items():
        if name.startswith(("data/", "textures/")):
            assert data == three[name]
            continue
        if name.endswith(".gd"):
            parser.parse(data.decode())
        assert set(re.findall(r'"res://([^"%]+)"', data.decode())) <= set(four)


@pytest.mark.parametrize(
    ("engine", "to_ours", "model_to_engine"),
    [
        ("unity", np.diag([1, 1, -1]), np.diag([-1, 1, 1])),
        ("unreal", np.eye(3)[[0, 2, 1]] / 100, np.eye(3)[[0, 2, 1]] * 100),
    ],
)
def test_an_engines_houses_stand_as_the_scenes_do(made, engine, to_ours, model_to_engine):
    with (made.folder / engine / "props.csv").open() as stream:
        rows = list(csv.reader(stream))[1:]
    assert all((made.folder / engine / f"props/{row[1]}.glb").exists() for row in rows)
    data = (made.folder / "scene.glb").read_bytes()
    nodes = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])["nodes"]

    def corner(point, place, rotation, scale):
        return quaternion_matrix(np.roll(rotation, 1))[:3, :3] @ (point * scale) + place

    point = np.array([4.0, 2.0, 3.5])
    houses = [np.array(row[2:], float) for row in rows if row[1].startswith("house")]
    theirs = [to_ours @ corner(model_to_engine @ point, *np.split(h, (3, 7))) for h in houses]
    ours = [
        corner(point, each["translation"], each["rotation"], each["scale"])
        for each in nodes
        if each["name"].startswith("house")
    ]
    assert len(ours) == len(theirs) > 1
    assert all(np.linalg.norm(np.subtract(theirs, each), axis=1).min() < 0.15 for each in ours)


def test_unreals_normal_maps_are_green_down(made):
    unity, unreal = (
        np.asarray(Image.open(made.folder / name / "textures/rock-normal.png"))
        for name in ("unity", "unreal")
    )
    assert (unity[..., 1] == 255 - unreal[..., 1]).all() and (unity[..., 0] == unreal[..., 0]).all()


def test_own_files_replace_ours_and_replay(saved, write, tmp_path):
    Image.new("RGB", (30, 20), (200, 40, 90)).save(tmp_path / "Pink Lawn.png")
    Image.fromarray(np.full((8, 8), 0x4000, np.uint16)).save(tmp_path / "height.png")
    trimesh.creation.box((1, 2, 3)).export(tmp_path / "crate.glb")
    recipe = write(
        "level.toml",
        '[[material]]\nname = "grass"\nalbedo = "Pink Lawn.png"\nheight = "height.png"\n'
        '[[prop]]\nkind = "rock"\nfile = "crate.glb"\nscale = 2\n',
    )
    first = saved(recipe, export="unity", **SMALL)
    (tmp_path / "crate.glb").unlink()
    folder = saved(first.folder / "recipe.toml").folder / "unity"
    assert Image.open(folder / "textures/grass-albedo.png").getpixel((5, 5)) == (200, 40, 90)
    assert Image.open(folder / "textures/grass-height.png").getpixel((5, 5)) == 0x40
    assert trimesh.load_scene(next(folder.glob("props/rock-*"))).extents.tolist() == [2, 4, 6]


def test_own_files_that_cannot_be_used_are_refused(refused, write):
    write("bad.glb", "not a model")
    write("bad.png", "not a picture")
    write("split.gltf", '{"buffers": [{"uri": "split.bin"}]}')
    gen = "gen", "--export", "scene"
    assert "bad.glb is not" in refused(*gen, "--prop", "oak=bad.glb")
    assert "one .glb" in refused(*gen, "--prop", "oak=split.gltf")
    assert "bad.png is not" in refused(*gen, "--material", "grass=bad.png")
    assert "oak" in refused(*gen, "--prop", "oka=bad.glb")
    assert "NAME=FILE" in refused(*gen, "--prop", "bad.glb")
