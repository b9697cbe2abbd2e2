import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from terrain.figures.catalogue import FIGURE_KINDS, figure_settings
from terrain.options.declare import Source, declared, dumped, settle
from terrain.options.presets import built_in_presets, load_preset

DOCS = Path(__file__).parents[2] / "docs"
FIGURE_PRESETS = [name for name in built_in_presets() if load_preset(name).kind in FIGURE_KINDS]


def in_new_python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return done.stdout


@pytest.mark.parametrize("kind", FIGURE_KINDS)
def test_each_command_runs_with_no_arguments(run, tmp_path, kind):
    status, out, err = run(kind)
    assert (status, err) == (0, "")
    assert out.endswith(f"Wrote {Path('outputs', kind)}.png\n")
    assert min(Image.open(tmp_path / "outputs" / f"{kind}.png").size) > 500


@pytest.mark.parametrize("kind", FIGURE_KINDS)
def test_settings_survive_a_preset_and_a_pickle(kind):
    settings = figure_settings(kind)()
    assert settle(type(settings), Source(dumped(settings))) == settings
    assert pickle.loads(pickle.dumps(settings)) == settings


@pytest.mark.parametrize("name", FIGURE_PRESETS)
def test_gen_draws_each_figure_preset(run, tmp_path, name):
    assert run("gen", name, "--size", 128).status == 0
    assert Image.open(tmp_path / "outputs" / f"{name}.png").size == (128, 128)


def test_flags_override_a_preset_whose_paths_are_its_own(answer, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "b.csv").write_text("1,2\n3,4\n")
    (tmp_path / "class" / "p.toml").write_text('kind = "path"\nboard = "b.csv"\ntarget = 6\n')
    assert answer("path", "--preset", "class/p.toml")["solutions"] == [[[2, 1], [1, 1], [1, 2]]]
    assert answer("path", "--preset", "class/p.toml", "--target", 9)["solutions"][0][1] == [2, 2]


def test_another_process_makes_the_same_bytes():
    code = """
from hashlib import sha256
from terrain.figures.catalogue import figure_settings, make_figure
for kind, suffix in ("palindrome", ".gif"), ("linked-list", ".svg"), ("inorder", ".png"):
    figure = make_figure(kind, figure_settings(kind)(size=(200, 200)))
    print(sha256(figure.encode(suffix)).hexdigest())
"""
    assert in_new_python(code, PYTHONHASHSEED="1") == in_new_python(code, PYTHONHASHSEED="2")


def test_declaring_the_commands_loads_no_drawing_or_numba():
    code = "import sys, terrain.cli.figures; print({'numba', 'numpy', 'PIL'} & set(sys.modules))"
    assert in_new_python(code).strip() == b"set()"


def test_the_manual_shows_every_command_and_flag():
    page = "".join((DOCS / name).read_text("utf-8") for name in ("figures.md", "fractals.md"))
    pictures = re.findall(r"^terrain (\S+).* -o (\S+)\.(?:png|gif)$", page, re.MULTILINE)
    assert {kind for kind, _ in pictures} >= set(FIGURE_KINDS)
    for _, stem in pictures:
        assert re.search(rf"\(images/\w+/{stem}\.\w+\)", page), stem
    for kind in FIGURE_KINDS:
        for key, known in declared(figure_settings(kind)).items():
            spelt = {"flag": rf"--(no-)?{key}\b", "preset": f"{key} = ", "argument": ""}
            assert re.search(spelt[known.place], page), key


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("hanoi", 64), "0 to 20"),
        (("hanoi", -1), "0 to 20"),
        (("hanoi", "--thme", "dark"), "--theme"),
        (("hanoi", "-o"), "needs a value"),
        (("hanoi", "-o", "x.jpg"), ".png, .svg or .gif"),
        (("hanoi", "--transparent", "-o", "x.gif"), "--transparent"),
        (("hanoi", "--size", 4000, "-o", "x.gif"), "--size"),
        (("hanoi", "--title", "a\x07"), "control character"),
        (("hanoi", "--title", "a", "--no-captions"), "--title"),
        (("hanoi", "--title", "\U0010fffd"), "write an SVG"),
        (("hanoi", "--preset", "sierpinski"), "not hanoi"),
        (("sierpinski", "--depth", 40), "--depth"),
        (("sierpinski", "--depth", 7, "--shape", "carpet"), "up to 6"),
        (("sierpinski", "--shape", "arrowhead", "--style", "filled"), "nothing to fill"),
        (("queens", 12, "--method", "naive"), "up to 9"),
        (("queens", 17), "1 to 16"),
        (("queens", 4, "--show", 3), "2 solutions"),
        (("queens", "--show", "uniqe"), "Did you mean unique?"),
        (("fibonacci", 100, "--method", "recursive"), "iterative or closed"),
        (("fibonacci", "--show", "costs", "-o", "x.gif"), "no process"),
        (("factorial", 501, "--method", "tail"), "up to 500"),
        (("search", 1, "--in", "3,2"), "not sorted"),
        (("search", 1, "--in", "1,2,x"), "'x' is not a number"),
        (("search", 1, "--in", "1,5;2,5"), "point in a decimal"),
        (("palindrome", "--alphabet", ""), "at least one letter"),
        (("parse", "(" * 5000), "at most 100"),
        (("linked-list", "--delete", "Z"), "not in the list"),
        (("linked-list", "--at", 9), "up to 6"),
        (("linked-list", "1,2"), "--insert or --delete"),
        (("path", "--new", "--rows", 12, "--columns", 12), "49 squares"),
        (("path", "--new", "--rows", 2, "--columns", 2, "--solutions", 3), "found no"),
    ],
)
def test_bad_input_is_refused(refused, arguments, said):
    assert said in refused(*arguments)


def test_an_unknown_kind_gets_a_suggestion(refused, tmp_path):
    (tmp_path / "p.toml").write_text('kind = "queen"\n')
    assert "Did you mean queens?" in refused("gen", "p.toml")
