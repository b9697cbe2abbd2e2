"""`terrain gen` and `terrain.generate`: what they write, and what they refuse."""

import errno
import io
import json
import os
import re
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import terrain
from terrain.cli.terminal import showing_progress
from terrain.formats import png
from terrain.options.declare import declared
from terrain.progress import report
from terrain.recipe import Recipe
from terrain.region import Region

STANDARD = ["height.png", "map.png", "recipe.toml", "terrain.json"]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def test_the_main_job_writes_a_map_and_a_true_16_bit_heightmap(run):
    status, printed, _ = run("gen", "--seed", 42, "--size", 513)
    folder = Path("outputs/terrain-42-513")
    assert status == 0
    assert all(name in printed for name in [str(folder), *STANDARD])
    described = json.loads((folder / "terrain.json").read_text())
    assert sorted(p.name for p in folder.iterdir()) == described["files"] == STANDARD
    assert (described["width"], described["height"], described["metres_per_sample"]) == (
        513,
        513,
        50,
    )

    world, picture = terrain.generate(seed=42, size=513), Image.open(folder / "height.png")
    low, high = described["height_min"], described["height_max"]
    assert (picture.mode, picture.getextrema()) == ("I;16", (0, 65535))
    assert (low, high) == (world.height.min(), world.height.max())
    step = (high - low) / 65535
    assert np.abs(low + np.asarray(picture) * step - world.height).max() <= 0.52 * step
    assert np.array_equal(Image.open(folder / "map.png"), world.image())


def test_the_main_job_and_help_never_import_numba(tmp_path):
    code = (
        "import sys; from terrain.cli.app import main\n"
        "main(['gen', '--seed', '42', '--size', '513'])\n"
        "assert not {'pydantic', 'PIL', 'rich', 'terrain.recipe.edits.fitting'}"
        " & set(sys.modules)\n"
        "main(['--help']); main(['gen', '--help'])\n"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True)


def test_python_m_terrain_prints_the_version():
    printed = subprocess.check_output([sys.executable, "-m", "terrain", "--version"], text=True)
    assert printed.split() == ["terrain", terrain.__version__]


def test_a_picked_seed_is_printed_and_recorded(run):
    printed = run("gen", "--size", 9, "-o", "out").out
    seed = tomllib.loads(Path("out/recipe.toml").read_text())["seed"]
    assert f"seed {seed}\n" in printed
    assert len({terrain.generate(size=2).seed for _ in range(3)}) > 1


@pytest.mark.parametrize(
    "flags",
    [
        "--seed 123456789012345678901234567890 --size 60x40 --tile 3/-2/5 --contours --scale 2",
        "--seed Überwald --size 65 --erode --lattice 129 --layers biome,water --sun 90,20",
        "retro --seed -3 --size 33 --contours 250 --export npy",
        "--seed 1 --size 33 --from in/grid.csv --palette in/two.hex",
    ],
)
def test_a_recipe_replays_to_the_same_bytes_from_anywhere(run, flags):
    Path("in").mkdir()
    Path("in/grid.csv").write_text("0,10,20\n-5,300,8\n1,2,3\n")
    Path("in/two.hex").write_text("0000ff\n00ff00\n")
    assert run("gen", *flags.split(), "-o", "first").status == 0
    Path("in").rename("gone")
    Path("first").rename("moved")
    assert run("gen", "moved/recipe.toml", "-o", "second").status == 0
    assert contents("second") == contents("moved")
    assert run("gen", "moved/recipe.toml", "-o", "moved").status == 0


def test_python_saves_what_the_command_does(run):
    run("gen", "atoll", "--seed", 7, "--size", "30x20", "--tile", "1/0/1", "-o", "command")
    world = terrain.generate("atoll", seed=7, size=(30, 20), tile=(1, 0, 1))
    assert [path.name for path in world.save("python")] == STANDARD
    assert contents("python") == contents("command")
    assert np.array_equal(Image.open(io.BytesIO(world._repr_png_())), world.image())


def test_every_option_is_a_flag(run):
    shown = run("gen", "--help").out
    keys = [key for key, option in declared(Recipe).items() if option.place == "flag"]
    assert [key for key in keys if f"--{key}"[:12] not in shown] == []


def test_a_png_gets_the_map_alone_with_square_cells(run):
    run("gen", "--seed", 1, "--size", "20x10", "--scale", 3, "-o", "Picture.PNG")
    assert [path.name for path in Path().iterdir()] == ["Picture.PNG"]
    cells = np.asarray(terrain.generate(seed=1, size=(20, 10)).image())
    assert np.array_equal(Image.open("Picture.PNG"), np.kron(cells, np.ones((3, 3, 1), np.uint8)))


def test_flags_override_a_preset_and_drop_what_they_make_meaningless(run):
    Path("mine.toml").write_text('extends = "canyon"\nseed = 5\nrelief = 300\n')
    assert run("gen", "mine.toml", "--size", 17, "--no-erode", "--relief", 50).status == 0
    recipe = tomllib.loads(Path("outputs/mine-5-17/recipe.toml").read_text())
    assert (recipe["relief"], recipe["palette"], recipe["erode"]) == (50, "canyon", False)


@pytest.mark.parametrize("command", ["gen --seed 1", "tiles --seed 1 --zoom 0", "batch classic"])
def test_a_flag_that_nothing_reads_gets_a_note(run, command):
    flags = f"{command} --size 9 --palette classic --sun 90 --rain 0.9 --latitude 0 -o out"
    printed = run(*flags.split(), "--layers", "temperature").out
    assert re.findall(r"--(\w+) had no effect", printed) == ["rain", "sun"]
    assert "no effect" not in run(*flags.split(), "--shade", "--layers", "biome").out


def test_text_seeds_stay_inside_outputs_and_apart(run):
    for seed in "../../a b", "../../a?b", "CON":
        assert run("gen", "--seed", seed, "--size", 3).status == 0
    assert len(list(Path("outputs").iterdir())) == 3


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--size 1", "--size|2 to 16385"),
        ("--size 16386", "--size|2 to 16385"),
        ("--size 5x", "--size|WxH"),
        ("--size 16385 --scale 2", "--scale|limit"),
        ("--roughness nan", "--roughness|0 to 1"),
        ("--relief inf", "--relief"),
        ("--extent -1", "--extent"),
        ("--sea 40", "--sea|0 to 0.99"),
        ("--method midpiont", "--method|Did you mean midpoint"),
        ("--palette desrt", "--palette|Did you mean desert"),
        ("--layers watr", "--layers|Did you mean water"),
        ("--sead 1", "--sead|--seed"),
        ("alpin", "Did you mean alpine"),
        ("missing.toml", "missing.toml"),
        ("--tile 1/2", "--tile|Z/X/Y"),
        ("--tile 3/1000000001/0", "--tile"),
        ("--tile 31/0/0", "--tile|0 to 30"),
        ("--corners 1,2,3", "--corners|NW,NE,SW,SE"),
        ("--corners 1,2,3,nan", "--corners"),
        ("--corners 1,2,3,4 --wrap", "--wrap|equal"),
        ("--corners 1,2,3,4 --sea 0.5", "--sea|--corners"),
        ("--corners 1,2,3,4 --terraces 2", "--terraces|--corners"),
        ("--corners 1,2,3,4 --tile 0/1/0", "--tile|--corners"),
        ("--shape island --sea 0.1", "--sea|at least"),
        ("--shape coast --wrap", "--wrap|coast"),
        ("--strength 0.2", "--strength needs --erode"),
        ("--erode --lattice 1000", "--lattice|1025"),
        ("--sketch", "--sketch needs --from"),
        ("--sun 10,95", "--sun|1 to 89"),
        ("--contours -5", "--contours"),
        ("-o map.jpg", "map.jpg|.png"),
        ("-o map.png --export npy", "--export|folder"),
    ],
)
def test_bad_input_is_refused_by_name(refused, flags, words):
    message = refused("gen", *flags.split())
    assert all(word in message for word in words.split("|"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("seed = 1\nroughnes = 0.5", "p.toml, line 2|Did you mean roughness"),
        ("\n\nsea = 2", "p.toml, line 3|0 to 0.99"),
        ("sea = nan", "line 1"),
        ("wrap = 3", "true or false"),
        ("size = [1, 2", "p.toml|TOML"),
        ("version = 2", "version 1"),
        ('extends = "p.toml"', "circle"),
        ('[[biomes]]\nname = "x"\ncolor = "red"', "Did you mean colour"),
    ],
)
def test_a_bad_preset_is_refused_by_line(refused, text, words):
    Path("p.toml").write_text(text)
    message = refused("gen", "p.toml")
    assert all(word in message for word in words.split("|"))


@pytest.mark.parametrize(
    "options",
    [{"size": 2.5}, {"size": True}, {"seed": 1.5}, {"sead": 1}, {"tile": (1, 2)}, {"palette": 7}],
)
def test_python_raises_a_value_error(options):
    with pytest.raises(ValueError, match=next(iter(options))) as caught:
        terrain.generate(**options)
    assert caught.type is terrain.TerrainError


def test_an_input_is_never_overwritten(run, refused):
    run("gen", "--seed", 1, "--size", 17, "-o", "out")
    before = contents("out")
    assert "is an input" in refused("gen", "--from", "out/height.png", "-o", "out")
    assert "is an input" in refused("gen", "--from", "out/map.png", "-o", "out/map.png")
    assert "is an input" in refused("gen", "out/recipe.toml", "--seed", 2, "-o", "out")
    assert "is a file" in refused("gen", "-o", "out/recipe.toml")
    assert contents("out") == before


@pytest.mark.parametrize(
    ("fault", "status"),
    [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), 2)],
)
def test_an_interrupted_run_leaves_the_folder_as_it_was(run, monkeypatch, fault, status):
    run("gen", "--seed", 1, "--size", 17, "-o", "out")
    Path("out/notes.txt").write_text("mine")
    before, whole = contents("."), png._filtered

    def fail_on_heights(pixels):
        if pixels.ndim == 2:
            raise fault
        return whole(pixels)

    monkeypatch.setattr(png, "_filtered", fail_on_heights)
    for folder in "out", "new/folder":
        assert run("gen", "--seed", 2, "--size", 17, "-o", folder).status == status
    assert contents(".") == before
    assert not Path("new").exists()


def test_clipping_is_reported(tmp_path):
    world = terrain.generate(seed=1, size=33, tile=(0, 0, 0))
    real = world._region.world
    narrow = replace(real, surface=replace(real.surface, bounds=(0, 100)))
    world._region = Region.of(world._region.recipe, narrow)
    with pytest.warns(UserWarning, match="clipped"):
        world.save(tmp_path)
    assert "clipped" in (tmp_path / "terrain.json").read_text()


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(monkeypatch, capsys, on_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    monkeypatch.setattr("terrain.cli.terminal.QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    with showing_progress():
        report("Compiling")
        report("Writing [b].png", 0.5)
    printed, shown = capsys.readouterr()
    assert ("50% Writing [b].png" in re.sub(r"\x1b\[[0-9;]*m", "", shown)) == on_terminal
    assert (printed, "Compiling" in shown) == ("", on_terminal)


def test_without_the_noise_package_its_methods_say_what_to_install(refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "noise", None)
    assert "pip install noise" in refused("gen", "--method", "simplex")
