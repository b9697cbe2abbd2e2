import io
import math
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from terrain.recursion.sierpinski import arrowhead, carpet, triangle


def pixels(figure):
    return np.asarray(Image.open(io.BytesIO(figure.encode(".png"))))


@pytest.mark.parametrize("depth", range(6))
def test_the_triangles_are_the_odd_numbers_of_pascals_triangle(depth):
    side = 2**depth
    pieces = triangle((0, 0), (side, 0), (0, side), depth)
    corners = sorted(min(piece.corners) for piece in pieces if piece.kept)
    assert corners == [
        (x, y) for x in range(side) for y in range(side - x) if math.comb(x + y, x) % 2
    ]


def test_the_carpet_keeps_the_squares_whose_ternary_digits_are_never_both_one():
    kept = {piece.corners[0] for piece in carpet(0, 0, 27, 3) if piece.kept}
    assert kept == {
        (x, y)
        for x in range(27)
        for y in range(27)
        if not any(x // unit % 3 == y // unit % 3 == 1 for unit in (1, 3, 9))
    }


@pytest.mark.parametrize("depth", range(1, 6))
def test_the_arrowhead_is_one_curve_along_a_side_of_every_triangle(depth):
    segments = list(arrowhead((0, 0), (64, 0), depth))
    assert all(first[1] == second[0] for first, second in pairwise(segments))
    pieces = triangle((0, 0), (32, -32 * math.sqrt(3)), (64, 0), depth)
    for ends in (piece.corners for piece in pieces if piece.kept):
        on_it = [s for s in segments if all(min(math.dist(p, e) for e in ends) < 1e-9 for p in s)]
        assert len(on_it) == 1


@pytest.mark.parametrize(
    ("shape", "key", "count"),
    [("triangle", "triangles", 27), ("carpet", "squares", 512), ("arrowhead", "segments", 27)],
)
def test_counts(answer, shape, key, count):
    assert answer("sierpinski", "--shape", shape, "--depth", 3)[key] == count


def test_each_depth_paints_three_quarters_of_the_last_on_a_clear_background(figure):
    look = {"transparent": True, "captions": False, "size": 400}
    alphas = [pixels(figure("sierpinski", depth=depth, **look))[..., 3] for depth in range(3)]
    for shallow, deep in pairwise(alphas):
        assert deep.sum() / shallow.sum() == pytest.approx(0.75, abs=0.01)
    assert alphas[1][0, 0] == alphas[1][260, 200] == 0 < alphas[0][260, 200]
    assert len(np.unique(alphas[0])) > 8  # soft edges


def test_a_users_palette_gives_the_colours_less_those_that_would_vanish(figure, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('sea = ["blue"]\nland = ["#008000", "white"]\nsmooth = false\n')
    drawn = pixels(figure("sierpinski", depth=1, palette=path, captions=False, size=200))
    assert [tuple(drawn[y, x]) for x, y in ((100, 70), (55, 150), (145, 150))] == [(0, 128, 0)] * 3
