from itertools import pairwise

import numpy as np
import pytest

from terrain.export.cells import roads
from terrain.export.cells.board import ROW_PITCH, Board

DOWN = {"square": 10, "hex": 10 * ROW_PITCH, "hex-flat": 10 / ROW_PITCH}
# Axial steps, as Red Blob Games' guide to hexagonal grids defines them.
AXIAL = {
    "hex": {"e": (1, 0), "ne": (1, -1), "nw": (0, -1), "w": (-1, 0), "sw": (-1, 1), "se": (0, 1)},
    "hex-flat": {
        "se": (1, 0),
        "ne": (1, -1),
        "n": (0, -1),
        "nw": (-1, 0),
        "sw": (-1, 1),
        "s": (0, 1),
    },
}


@pytest.fixture(params=DOWN)
def board(request):
    return Board(request.param, 9, 8, 10, DOWN[request.param])


def scattered(board, count, seed=0):
    x, y = np.random.default_rng(seed).uniform(1, 7, (2, count))
    return x * board.across + 1j * y * board.down


def test_a_place_lies_in_the_cell_with_the_nearest_centre(board):
    places = scattered(board, 3000)
    nearest = np.abs(places[:, None] - board.centres().ravel()).argmin(axis=1)
    assert (np.ravel_multi_index(board.locate(places), board.shape) == nearest).all()


def test_cells_are_regular_and_together_as_large_as_the_map(board):
    outline = board.outline()
    assert np.ptp(np.abs(outline - np.roll(outline, 1))) < 1e-9
    area = (outline.conj() * np.roll(outline, -1)).imag.sum() / 2
    assert area == pytest.approx(board.across * board.down)


def test_a_side_lies_halfway_to_its_neighbour_and_is_named_by_its_bearing(board):
    centres, outline = board.centres(), board.outline()
    for cell in (3, 4), (4, 3):
        for side, name in enumerate(board.sides):
            other = board.neighbour(cell, side)
            run = centres[other] - centres[cell]
            assert outline[side] + np.roll(outline, -1)[side] == pytest.approx(run)
            signs = ("e" in name) - ("w" in name), ("s" in name) - ("n" in name)
            assert (np.sign(run.real.round(6)), np.sign(run.imag.round(6))) == signs
            assert board.beside(centres)[side][cell] == centres[other]
            if board.grid in AXIAL:
                step = np.subtract(board.axial(other), board.axial(cell))
                assert tuple(step) == AXIAL[board.grid][name]


def test_a_segment_crosses_the_cells_that_its_points_lie_in(board):
    for start, end in pairwise(scattered(board, 30)):
        found = list(board.crossings(np.array([start]), np.array([end])))
        rows, columns = board.locate(np.linspace(start, end, 20_000))
        cells = list(zip(rows.tolist(), columns.tolist(), strict=True))
        assert [each[2:] for each in found] == [(a, b) for a, b in pairwise(cells) if a != b]


def test_a_track_joins_the_towns_of_one_island_and_none_crosses_the_sea(board):
    costs, links = np.ones(board.shape), np.zeros(board.shape, np.intp)
    costs[:, 6], costs[:6, 3] = 0, 0
    roads._join_towns(board, links, [(0, 0), (3, 8), (0, 5), (7, 8)], costs)
    mainland = roads._network(board, links, [(0, 0)])
    assert (0, 5) in mainland
    assert (3, 8) not in mainland
    assert (7, 8) in roads._network(board, links, [(3, 8)])
    assert not links[costs == 0].any()
