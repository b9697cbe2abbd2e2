from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import terrain
from terrain.land.quadtree.grid import from_array
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Lattice, Rule, cubic, diamond_square, linear, refine
from terrain.land.quadtree.textbook import displace
from terrain.land.quadtree.window import Window

metres = st.floats(-5000, 5000, width=32)


def by_side(level):
    return 100 / 2**level


def no_offsets(level):
    return 0


@given(st.integers(), st.tuples(metres, metres, metres, metres), st.integers(0, 4))
def test_fast_classic_is_the_textbook_recursion_bit_for_bit(seed, corners, depth):
    offsets = Offsets(seed, "land")
    root = from_array(np.array(corners, np.float32).reshape(2, 2), 0, wrap=False)
    side = 2**depth + 1
    fast = refine(root, Rule(linear, offsets, by_side), Window(depth, 0, 0, side, side))
    assert np.array_equal(fast, displace(corners, depth, offsets, by_side))


def test_method_classic_with_corners_is_the_textbook_recursion():
    corners = (10, 400, -50, 120)
    made = terrain.generate(seed=3, method="classic", corners=corners, relief=400, size=33).height
    assert np.array_equal(made, displace(corners, 5, Offsets(3, "land"), by_side))


def test_classic_offsets_are_in_proportion_to_side_and_diagonal():
    height = terrain.generate(seed=1, method="classic", size=1025).height.astype(float)

    def deviations(step):
        lattice = height[::step, ::step]
        parents = lattice[::2, ::2]
        along = (parents[:, :-1] + parents[:, 1:]) / 2
        sides, centres = (
            lattice[::2, 1::2] - along,
            lattice[1::2, 1::2] - (along[:-1] + along[1:]) / 2,
        )
        return sides.std(), centres.std()

    (side, centre), (longer_side, _) = deviations(1), deviations(4)
    assert centre / side == pytest.approx(2**0.5, rel=0.02)
    assert longer_side / side == pytest.approx(4, rel=0.03)


def test_the_cubic_midpoint_is_exact_on_a_cubic_surface():
    def surface(window):
        y = window.row_numbers()[:, None] / 2**window.level
        x = window.column_numbers() / 2**window.level
        return (x**3 - 2 * x * y * y + y).astype(np.float32)

    window = Window(3, -5, 2, 19, 14)
    made = refine(Lattice(0, surface), Rule(cubic, Offsets(0, "land"), no_offsets), window)
    assert np.allclose(made, surface(window), atol=1e-5)


def test_diamond_square_takes_each_side_from_its_diamond():
    root = Lattice(0, Offsets(5, "root").normal)
    h = refine(root, Rule(diamond_square, Offsets(0, "land"), no_offsets), Window(1, 0, 0, 9, 9))
    assert h[3, 3] == pytest.approx((h[2, 2] + h[2, 4] + h[4, 2] + h[4, 4]) / 4, abs=1e-6)
    for row, column in (4, 3), (3, 4):
        diamond = h[row - 1, column] + h[row + 1, column] + h[row, column - 1] + h[row, column + 1]
        assert h[row, column] == pytest.approx(diamond / 4, abs=1e-6)


def offsets_of(seed=1, stream="land", level=9, top=0, left=0):
    return np.array(Offsets(seed, stream).of_cells(Window(level, top, left, 400, 400)), float)


def correlation(a, b):
    return abs(np.corrcoef(a.ravel(), b.ravel())[0, 1])


@pytest.mark.parametrize("place", [0, -(10**9) * 2**14])
def test_offsets_are_gaussian(place):
    values = np.sort(offsets_of(top=place, left=place)[0].ravel())
    shares = np.linspace(0.001, 0.999, 200)
    expected = [NormalDist().inv_cdf(share) for share in shares]
    reached = np.searchsorted(values, expected) / values.size
    assert np.abs(reached - shares).max() < 1.95 / values.size**0.5  # Kolmogorov's 0.1% bound
    assert (values**4).mean() == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize(
    "other",
    [
        {"left": 1},
        {"top": 1},
        {"top": 1, "left": -1},
        {"left": 256},
        {"left": 2**32},
        {"level": 10},
        {"seed": 2},
        {"seed": -1},
        {"seed": 2**64 + 1},
        {"stream": "detail"},
    ],
)
def test_offsets_are_uncorrelated(other):
    first, second = offsets_of(), offsets_of(**other)
    assert correlation(first, second) < 0.006
    assert correlation(first**2, second**2) < 0.006


def test_offsets_have_no_pattern_within_a_cell_across_the_diagonal_or_round_a_rectangle():
    north, west, centre = offsets_of()
    for a, b in (
        (north, west),
        (north, centre),
        (west, centre),
        (np.triu(north, 1), np.triu(north.T, 1)),
    ):
        assert correlation(a, b) < 0.012
    assert correlation(north[1:, 1:] * north[:-1, :-1], north[1:, :-1] * north[:-1, 1:]) < 0.012
