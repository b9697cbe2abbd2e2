import io
import json
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import terrain


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "arguments", "options"),
    [
        ("hanoi 2 --code --theme dark", ("hanoi", 2), {"code": True, "theme": "dark"}),
        ("search 3 --in 1,3,5 --no-captions", ("search", 3), {"in_": [1, 3, 5], "captions": False}),
        ("bisect x^2-2 0 2", ("bisect", "x^2-2", 0, 2), {}),
        (
            "fractal koch --depth 2 --size 90x60",
            ("fractal", "koch"),
            {"depth": 2, "size": (90, 60)},
        ),
        ("fractal --preset dragon --depth 4", ("dragon",), {"depth": 4}),
        (
            "fractal --axiom F --rule F=F+G --rule G=F-G --depth 3",
            ("fractal",),
            {"axiom": "F", "rule": ["F=F+G", "G=F-G"], "depth": 3},
        ),
    ],
)
def test_python_makes_what_the_command_does(run, command, arguments, options):
    printed = run(*command.split(), "--json", "-o", "command.svg").out
    figure = terrain.figure(*arguments, **options)
    assert figure.save("python.svg") == [Path("python.svg")]
    assert Path("python.svg").read_bytes() == Path("command.svg").read_bytes()
    assert json.loads(json.dumps(figure.result)) == json.loads(printed)


def test_a_figure_gives_pages_frames_and_images():
    hanoi = terrain.figure("hanoi", 2, size=(320, 180))
    assert len(PdfReader(hanoi.save("hanoi.PDF")[0]).pages) == 4
    assert hanoi.save_frames("steps", "svg") == [Path(f"steps/hanoi-000{i}.svg") for i in range(4)]
    assert hanoi.image().size == (320, 180)
    assert Image.open(io.BytesIO(hanoi._repr_png_())).size == (1200, 675)


def test_a_puzzle_is_saved_with_its_answer_and_its_board():
    paths = terrain.figure("path", new=True, seed=1, rows=3, columns=3).save("puzzle.svg")
    assert {path.name for path in paths} == {"puzzle.svg", "puzzle-answer.svg", "puzzle-board.csv"}
    assert set(Path().iterdir()) == set(paths)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: terrain.figure("hanoy"), "hanoi"),
        (lambda: terrain.figure("atoll"), "terrain.generate"),
        (lambda: terrain.figure("mandelbrot"), '"fractal", "mandelbrot"'),
        (lambda: terrain.figure("hanoi", 3, 4), "only n by position"),
        (lambda: terrain.figure("hanoi", 3, n=4), "both"),
        (lambda: terrain.figure("hanoi", them="dark"), "theme"),
        (lambda: terrain.figure("hanoi").save("hanoi.jpg"), ".png"),
        (lambda: terrain.figure("hanoi").save_frames("steps", "gif"), "svg"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(call, cause):
    with pytest.raises(terrain.TerrainError, match=cause):
        call()
    assert list(Path().iterdir()) == []
