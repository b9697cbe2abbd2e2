import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest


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

    def run_apart(*arguments, env):
        command = [sys.executable, "-m", "terrain", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
        )

    return run_apart


@pytest.fixture
def killed_at_rename(rigged):
    """The command dies, with no chance to tidy up, just before its nth file takes its place."""
    return lambda n: rigged(f"""
        renames = []
        def hook(event, arguments):
            if event == "os.rename" and str(arguments[0]).endswith(".terrain-part"):
                renames.append(arguments)
                if len(renames) == {n} and "--multiprocessing-fork" not in sys.orig_argv:
                    os._exit(9)
        sys.addaudithook(hook)
    """)
