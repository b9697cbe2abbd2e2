"""A tile set is baked again only where an edit has changed it, and ends as a fresh one would."""

import re

import pytest

MOUNTAIN = "mountain at=3000,3000 radius=900 height=900"
LAKE = "lake at=21000,21000 radius=600"


def bake(run, folder, *edits, more=()):
    flags = [word for edit in edits for word in ("--edit", edit)]
    options = "--seed", 1, "--size", 33, "--zoom", 3, "--jobs", 1, "--sea", 0, *more
    status, out, err = run("tiles", *options, *flags, "-o", folder)
    assert status == 0, err
    return int(re.search(r"Wrote (\d+)", out)[1])


def visible(files):
    return {name: data for name, data in files.items() if name.endswith((".png", "manifest.json"))}


@pytest.mark.parametrize(
    ("before", "after", "most"),
    [
        ([], [MOUNTAIN], 12),
        ([MOUNTAIN, LAKE], [MOUNTAIN.replace("3000,", "4000,"), LAKE], 12),
        ([MOUNTAIN, LAKE], [MOUNTAIN], 12),
        ([MOUNTAIN, "flatten at=20000,9000 radius=300"], [MOUNTAIN], 9),
        ([MOUNTAIN], [MOUNTAIN, "paint at=20000,9000 radius=900 biome=snow"], 12),
        # The river starts on the mountain, so its whole course depends on it.
        (["river path=3000,3000/16000,4000"], [MOUNTAIN, "river path=3000,3000/16000,4000"], 30),
        # All tiles share one range of heights, which this widens.
        ([], [MOUNTAIN.replace("height=900", "height=9000")], 64),
    ],
)
def test_only_the_tiles_that_a_change_reaches_are_baked(run, contents, before, after, most):
    more = "--palette", "biome"
    assert bake(run, "set", *before, more=more) == 64
    assert 0 < bake(run, "set", *after, more=more) <= most
    bake(run, "fresh", *after, more=more)
    assert visible(contents("set")) == visible(contents("fresh"))


def test_an_edit_in_another_square_of_a_landscape_bakes_nothing(run):
    more = "--landscape", "mountains", "--zoom", 1
    bake(run, "set", MOUNTAIN, more=more)
    assert bake(run, "set", MOUNTAIN, "lake at=90000,3000 radius=600", more=more) == 0
