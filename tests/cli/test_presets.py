import subprocess
import sys
from pathlib import Path

import pytest

from terrain.figures.catalogue import figure_settings
from terrain.options.declare import settle
from terrain.options.presets import BUILT_IN_FOLDER, built_in_presets, load_preset
from terrain.recipe import Recipe


def settings_of(name):
    preset = load_preset(name)
    is_terrain = preset.kind == "terrain"
    return settle(Recipe if is_terrain else figure_settings(preset.kind), *preset.sources)


def test_the_list_gives_each_preset_with_its_opening_comment(run):
    lines = run("presets").out.splitlines()
    listed = dict(line.split(None, 1) for line in lines if line.startswith("  "))
    assert sorted(listed) == built_in_presets()
    for name, words in listed.items():
        assert (BUILT_IN_FOLDER / f"{name}.toml").read_text("utf-8").startswith(f"# {words}\n")


@pytest.mark.parametrize("name", built_in_presets())
def test_a_printed_preset_means_the_same_in_another_folder(run, name):
    assert run("presets", name.upper(), "-o", "mine.toml").status == 0
    assert Path("mine.toml").read_text("utf-8") == run("presets", name).out
    assert settings_of("mine.toml") == settings_of(name)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("clasic", "Did you mean classic?"),
        ("-o new.toml", "name"),
        ("classic -o new.txt", ".toml"),
        ("classic -o mine.toml", "already"),
    ],
)
def test_bad_input_is_refused(refused, write, arguments, cause):
    write("mine.toml", "sea = 0.1")
    assert cause in refused("presets", *arguments.split())


def test_these_commands_load_neither_dask_nor_numba_to_show_their_help():
    code = (
        "import sys, terrain.cli.batch, terrain.cli.tiles, terrain.cli.presets;"
        "print({'dask', 'distributed', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
