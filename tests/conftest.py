import json
import os
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import terrain
from terrain.cli.app import main
from terrain.recipe.outputs import EXPORTS

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def needs():
    """Skips a test whose outside tool is missing. In CI, where all are installed, it fails."""

    def needs(found, what):
        if not found:
            stop = pytest.fail if os.environ.get("TERRAIN_REQUIRE_TOOLS") else pytest.skip
            stop(f"needs {what}")

    return needs


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `terrain` with the given arguments, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def refused(run, tmp_path):
    """Runs a command that must fail as bad input does, and returns its message."""

    def refused(*arguments):
        before = set(tmp_path.rglob("*"))
        status, _, message = run(*arguments)
        assert status == 2
        assert 1 <= len(message.splitlines()) <= 2
        assert set(tmp_path.rglob("*")) == before
        return message

    return refused


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def contents():
    """Every file under a folder, hidden ones too, as bytes by relative name."""

    def contents(folder):
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    return contents


@pytest.fixture
def rigged(tmp_path_factory):
    """An environment in which every Python process runs some code as it starts.

    With an audit hook, a process dies at an exact step, so no test has a race to win.
    """

    def rigged(code):
        folder = tmp_path_factory.mktemp("rig")
        (folder / "sitecustomize.py").write_text("import os, sys\n" + textwrap.dedent(code))
        paths = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
        return {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}

    return rigged


@pytest.fixture
def run_apart(tmp_path):
    """Runs `terrain` as a process. It returns once its workers, too, have let go of its output."""

    def run_apart(*arguments, env=None, **streams):
        command = [sys.executable, "-m", "terrain", *map(str, arguments)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        return subprocess.run(command, cwd=tmp_path, env=env, text=True, timeout=300, **streams)

    return run_apart


SPACING = 50.0
PLAIN, MARK, SEA_FLOOR = 40.0, 900.0, -200.0


class Saved(NamedTuple):
    folder: Path
    heights: np.ndarray
    about: dict


class Marker(NamedTuple):
    """A 65x33 map: an upright L in the north-west, and sea in the south-east corner."""

    saved: Saved
    width: float = 64 * SPACING
    length: float = 32 * SPACING

    def places(self):
        """Metres east and south, and the height there. No flip or turn keeps them all."""
        for row, column, height in (
            (6, 10, MARK),  # the top of the stem
            (18, 10, MARK),  # the heel
            (18, 24, MARK),  # the toe
            (6, 24, PLAIN),  # inside the angle
            (28, 10, PLAIN),
            (6, 54, PLAIN),
            (27, 54, SEA_FLOOR),
        ):
            yield column * SPACING, row * SPACING, height

    def check(self, height_at, within):
        for east, south, height in self.places():
            assert height_at(east, south) == pytest.approx(height, abs=within), (east, south)


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Makes a terrain and saves it in a folder of its own."""

    def saved(*preset, seed=7, **options):
        world, folder = (
            terrain.generate(*preset, seed=seed, **options),
            tmp_path_factory.mktemp("map"),
        )
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # they are the notes
            world.save(folder)
        return Saved(folder, world.height, json.loads((folder / "terrain.json").read_text()))

    return saved


@pytest.fixture(scope="session")
def grid_file(tmp_path_factory):
    def grid_file(heights):
        path = tmp_path_factory.mktemp("grid") / "grid.npy"
        np.save(path, heights)
        return path

    return grid_file


@pytest.fixture(scope="session")
def marker(saved, grid_file):
    heights = np.full((33, 65), PLAIN)
    heights[3:22, 7:14] = heights[15:22, 7:28] = MARK
    heights[22:, 46:] = SEA_FLOOR
    options = {"extent": 64 * SPACING, "size": (65, 33), "roughness": 0, "mesh_error": 0.5}
    return Marker(
        saved(
            from_=grid_file(heights),
            export=EXPORTS,
            scatter_spacing=50,
            paper="A6",
            cells=4,
            **options,
        )
    )
