import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from terrain.cli.app import main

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
