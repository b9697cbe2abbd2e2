import math
from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrain.recursion import escape
from terrain.recursion.apollonian import first_circles, gasket
from terrain.recursion.box_counting import crossed_by_coast, fitted_line, touched_boxes
from terrain.recursion.branching import h_tree, pythagoras, tree
from terrain.recursion.chance import Chance
from terrain.recursion.chaos_game import chaos_game, copies
from terrain.recursion.lsystem import Choice, counts, turtle, words

HALVINGS = np.array(
    [[[0.5, 0, e], [0, 0.5, f], [0, 0, 1]] for e, f in ((0, 0), (0.5, 0), (0, 0.5))]
)
THIRDS = np.full(3, 1 / 3)


def word_at(depth, axiom, seed=0, **rules):
    rules = {symbol: [Choice(word, 1)] for symbol, word in rules.items()}
    return next(islice(words(axiom, rules, Chance(seed)), depth, None))


def box_dimension(xs, ys):
    marked = np.zeros((1024, 1024), bool)
    marked[(ys * 1023.99).astype(int), (xs * 1023.99).astype(int)] = True
    found = [int(each.sum()) for each in touched_boxes(marked)]
    return fitted_line([2**k for k in range(3, 11)], found[3:])[0]


def test_lindenmayers_algae():
    assert word_at(5, "A", A="AB", B="A") == "ABAABABAABAAB"


@given(
    st.text("FGX+", min_size=1, max_size=4),
    st.dictionaries(st.sampled_from("FGX"), st.text("FGX-", max_size=4)),
)
def test_counting_agrees_with_writing_the_words_out(axiom, table):
    rules = {symbol: [Choice(word, 1)] for symbol, word in table.items()}
    written = list(islice(words(axiom, rules, Chance(0)), 5))
    assert list(islice(counts(axiom, rules), 5)) == [len(word) for word in written]
    assert list(islice(counts(axiom, rules, "F"), 5)) == [word.count("F") for word in written]


def test_random_rules_are_picked_by_weight_and_counted_at_their_worst():
    rules = {"X": [Choice("A", 3), Choice("BB", 1)]}
    _, word = islice(words("X" * 4000, rules, Chance(1)), 2)
    assert Counter(word)["A"] == pytest.approx(3000, abs=100)
    assert list(islice(counts("X" * 4000, rules), 2)) == [4000, 8000]


def test_the_turtle_branches_skips_and_turns_round():
    drawn = list(turtle("F[+F]f-F|F", 90, 0, "F"))
    assert [each.follows for each in drawn] == [-1, 0, 0, 2]
    assert np.allclose(
        [each[:2] for each in drawn], [(0, 1), (1, 1 + 1j), (2, 2 - 1j), (2 - 1j, 2)]
    )


def test_box_counting_finds_kochs_dimension():
    points = (
        np.array([each.end for each in turtle(word_at(8, "F", F="F+F--F+F"), 60, 0, "F")]) / 3**8
    )
    assert box_dimension(points.real, abs(points.imag)) == pytest.approx(math.log(4, 3), abs=0.05)


def test_box_counting_finds_sierpinskis_dimension():
    x, y = chaos_game(HALVINGS, THIRDS, 2**20, Chance(1)).T
    upright = box_dimension(x + y / 2, y * math.sqrt(3) / 2)  # so that the boxes do not line up
    assert upright == pytest.approx(math.log2(3), abs=0.05)


def test_a_round_island_has_a_coast_of_dimension_one():
    x, y = np.ogrid[-1:1:513j, -1:1:513j]
    found = [each.sum() for each in touched_boxes(crossed_by_coast(np.hypot(x, y) < 0.83))]
    assert fitted_line([2**k for k in range(3, 10)], found[3:])[0] == pytest.approx(1, abs=0.03)


def test_the_chaos_game_lands_only_on_the_odd_numbers_of_pascals_triangle():
    cells = {(int(x * 32), int(y * 32)) for x, y in chaos_game(HALVINGS, THIRDS, 20_000, Chance(2))}
    assert cells == {(x, y) for x in range(32) for y in range(32) if math.comb(x + y, x) % 2}


def test_the_copies_of_an_attractor_share_out_all_its_points():
    found = list(copies(HALVINGS, np.array([0.6, 0.3, 0.1]), 0.01))
    assert sum(each.share for each in found) == pytest.approx(1)
    # The mean point m is the weighted mean of its images: m = m / 2 + (0.15, 0.05).
    mean = np.array([0.3, 0.1, 1])
    assert sum(each.share * each.map @ mean for each in found) == pytest.approx(mean)


def test_every_level_of_pythagorass_tree_has_the_area_of_the_first_square():
    areas = Counter()
    for level, (a, b, *_) in pythagoras(0, 1, 0.8 * (0.8 + 0.6j), 6):
        areas[level] += abs(b - a) ** 2
    assert list(areas.values()) == pytest.approx([1] * 7)


def test_the_h_trees_tips_make_a_regular_grid():
    tips = [end for level, ends in h_tree(0, 1, 1j / math.sqrt(2), 5) if level == 5 for end in ends]
    assert len(set(np.round(tips, 9))) == 64
    assert np.diff(np.unique(np.round(np.real(tips), 9))) == pytest.approx([0.25] * 7)


def test_a_trees_outermost_twig_ends_at_the_sum_of_a_geometric_series():
    fork = 0.5 + 0.4j
    *_, (_, (_, tip)) = tree(0, 1j, (0.7, fork), 6)
    assert tip == pytest.approx(1j * (1 - fork**7) / (1 - fork))


@pytest.mark.parametrize("ratios", [(1, 1), (0.85, 0.62), (1, 0.3), (0.5, 1)])
def test_touching_circles_obey_descartes_theorem_and_none_overlap(ratios):
    circles = list(gasket(first_circles(*ratios), 2, 0))

    def gap(a, b):
        apart, reach = abs(a.centre - b.centre), 1 / a.bend + 1 / b.bend
        return -reach - apart if min(a.bend, b.bend) < 0 else apart - reach

    assert min(gap(*pair) for pair in combinations(circles, 2)) > -1e-7
    fours = [
        four
        for four in combinations(circles, 4)
        if all(gap(*pair) < 1e-7 for pair in combinations(four, 2))
    ]
    assert len(fours) == len(circles) - 3 == 17
    for four in fours:
        bends = np.array([circle.bend for circle in four])
        assert bends.sum() ** 2 == pytest.approx(2 * (bends**2).sum())


def test_the_best_known_gasket_has_whole_bends():
    bends = sorted(circle.bend for circle in gasket(first_circles(1, 2 / 3), math.inf, 1 / 15.5))
    assert bends == pytest.approx([-1, 2, 2, 3, 3, *[6] * 4, *[11] * 4, *[14] * 4, 15, 15])


def test_the_mandelbrot_sets_area():
    xs, ys = (np.arange(1250) + 0.5) / 500 - 2, (np.arange(600) + 0.5) / 500
    inside = escape.escape_counts(escape.MANDELBROT, 0j, xs, ys, 20_000) == escape.INSIDE
    assert 2 * inside.sum() / 500**2 == pytest.approx(1.506, abs=0.003)


@pytest.mark.parametrize("limit", [1, 5, 203])
@pytest.mark.parametrize("formula", [escape.MANDELBROT, escape.JULIA, escape.BURNING_SHIP])
def test_the_shortcuts_change_nothing(formula, limit):
    def stays(z):
        c = -0.12 + 0.75j if formula == escape.JULIA else z
        for _ in range(limit):
            if formula == escape.BURNING_SHIP:
                z = complex(abs(z.real), abs(z.imag))
            z = z * z + c
            if abs(z) > max(2, abs(c)):
                return False
        return True

    xs, ys = np.linspace(-1.63, 0.71, 75), np.linspace(-1.07, 1.03, 21)
    found = escape.escape_counts(formula, -0.12 + 0.75j, xs, ys, limit) == escape.INSIDE
    assert found.tolist() == [[stays(complex(x, y)) for x in xs] for y in ys]


def test_a_smooth_count_has_no_steps():
    # With c = 0, z is squared each time, so the count is -log2(log |z|) and a constant.
    xs = np.linspace(1.001, 3, 200)
    [found] = escape.escape_counts(escape.JULIA, 0j, xs, np.zeros(1), 100)
    assert np.ptp(found + np.log2(np.log(xs))) < 1e-9


def test_newtons_method_for_a_square_root_splits_the_plane_as_cayley_found():
    xs = np.linspace(-2, 2, 40)
    found, roots = escape.newton_counts(2, xs, xs, 100)
    assert (found >= 0).all()
    assert (roots == (xs < 0)).all()
