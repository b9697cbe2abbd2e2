import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrain import TerrainError
from terrain.formats.atomic import seed_folder
from terrain.jobs.lineup import line_up
from terrain.jobs.presets import find_presets
from terrain.jobs.ranges import Seeds, WholeRange
from terrain.options.declare import Source
from terrain.options.presets import built_in_presets


@pytest.mark.parametrize(
    ("text", "seeds"),
    [
        ("1-3,42", (1, 2, 3, 42)),
        (" 1 - 2 , 2,1 ", (1, 2)),
        ("-2--1,0..1", (-2, -1, 0, 1)),
        ("oak,north-west,r2-d2,\U0001f30d", ("oak", "north-west", "r2-d2", "\U0001f30d")),
        ("9" * 200, (int("9" * 200),)),
    ],
)
def test_seed_lists(text, seeds):
    assert Seeds(100).parse(text) == seeds


@pytest.mark.parametrize("text", ["", "1,,2", "1-2-3", "1;2", "1 2", "1\u20135", "1.5", "0-100"])
def test_mistyped_seed_lists_are_not_taken_for_words(text):
    with pytest.raises(TerrainError):
        Seeds(100).parse(text)


@given(st.integers(-99, 99), st.integers(0, 99))
def test_a_span_holds_both_ends_whatever_their_signs(first, more):
    assert WholeRange(-999, 999).parse(f"{first}-{first + more}") == range(first, first + more + 1)


@given(st.sets(st.text("aA/\\. _\u00e9\u00c9", min_size=1, max_size=4), min_size=20))
def test_no_two_seeds_share_a_folder(seeds):
    assert len({seed_folder(seed).casefold() for seed in seeds}) == len(seeds)


def test_no_arguments_mean_every_built_in_preset_and_none_has_a_fault():
    lineup = line_up(find_presets([]), None, Source({}))
    assert sorted(series.reference for series in lineup) == built_in_presets()
    assert [series.fault for series in lineup if len(series.pictures) != 1] == []


def test_a_folder_gives_its_presets_once_each_and_not_their_palettes(run, write):
    for name in ("B.TOML", "._a.toml", "notes.txt", "colours.toml", "deeper/c.toml"):
        write(f"in/{name}", "")
    write("in/a.toml", 'palette = "colours.toml"')
    for arguments in (["in"], ["in", "in/../in/a.toml"], ["in\\*"]):
        assert [each.name for each in find_presets(arguments)] == ["B", "a"]


def test_a_presets_own_seed_serves_until_seeds_are_given(run, write):
    write("own.toml", "seed = 7")
    found = find_presets(["own.toml", "classic"])
    assert [each.pictures[0].seed for each in line_up(found, None, Source({}))] == [7, 42]
    assert [each.pictures[0].seed for each in line_up(found, [0], Source({}))] == [0, 0]


def test_the_command_keeps_a_flag_that_puts_back_a_default(run, write):
    write("-small.toml", "size = 65\nwrap = true")
    flags = Source({"size": "513", "wrap": False})
    [series] = line_up(find_presets(["./-small.toml"]), [5], flags)
    assert shlex.split(series.pictures[0].command) == [
        *("terrain", "gen", "./-small.toml", "--seed", "5", "--no-wrap", "--size", "513")
    ]
