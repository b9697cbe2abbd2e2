import json

import pytest

from terrain.figures.catalogue import figure_settings, make_figure
from terrain.options.declare import Source, settle


@pytest.fixture
def answer(run):
    """What a command prints with --json, which must be all that it prints."""

    def answer(*arguments, status=0):
        outcome = run(*arguments, "--json", "-o", "figure.svg")
        assert outcome.status == status, outcome.err
        return json.loads(outcome.out)

    return answer


@pytest.fixture(scope="session")
def figure():
    def figure(kind, **values):
        return make_figure(kind, settle(figure_settings(kind), Source(values)))

    return figure
