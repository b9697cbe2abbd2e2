import io
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from terrain.recursion.magic_path import Puzzle, Search, moved

BOARD = "1,2,3\n4,-5,6\n7,8,9\n"


def are_neighbours(a, b):
    return sum(abs(x - y) for x, y in zip(a, b, strict=True)) == 1


def every_path(board, start, end):
    """Breadth first, with no links, directions or pruning."""
    growing, finished = [(start,)], []
    while growing:
        finished += [path for path in growing if path[-1] == end]
        growing = [
            (*path, square)
            for path in growing
            for square in board
            if path[-1] != end and square not in path and are_neighbours(path[-1], square)
        ]
    return finished


@st.composite
def boards(draw):
    shapes = [(3, 4), (4, 3), (4, 4), (2, 2, 3), (2, 3, 2), (3, 3), (2, 5), (1, 4), (5, 1), (1, 1)]
    squares = list(product(*(range(1, side + 1) for side in draw(st.sampled_from(shapes)))))
    numbers = st.integers(draw(st.sampled_from([-6, 0, 1])), 6)
    board = {square: draw(numbers) for square in squares}
    return board, draw(st.sampled_from(squares)), draw(st.sampled_from(squares[::-1]))


@settings(max_examples=80)
@given(boards(), st.data())
def test_every_pruning_finds_what_brute_force_finds(drawn, data):
    board, start, end = drawn
    totals = {path: sum(map(board.get, path)) for path in every_path(board, start, end)}
    puzzle = Puzzle(board, start, end, data.draw(st.sampled_from(list(totals.values()))))
    order = data.draw(st.permutations(puzzle.directions))
    none, by_sum, full = (Search(puzzle, order, each).run() for each in ("none", "sum", "full"))
    assert sorted(full.solutions) == sorted(p for p in totals if totals[p] == puzzle.target)
    assert none.solutions == by_sum.solutions == full.solutions
    assert none.steps >= by_sum.steps >= full.steps


@given(boards())
def test_the_links_back_retrace_the_links_on(drawn):
    board, start, end = drawn
    seen = []

    def watch(search, verdict, total):
        route = search.route()
        seen.append(route)
        assert set(route) == set(search.back)
        assert all(moved(b, search.back[b]) == a for a, b in pairwise(route))
        assert total == sum(map(board.get, route))

    Search(Puzzle(board, start, end, 12), budget=200, watch=watch).run()
    assert seen[0] == (start,)


def test_the_default_board_has_four_solutions_and_pruning_saves_steps(answer):
    results = [answer("path", "--prune", prune) for prune in ("none", "sum", "full")]
    assert results[0]["visited"] > results[1]["visited"] > results[2]["visited"]
    for result in results:
        assert len(result["solutions"]) == 4
        for path in result["solutions"]:
            assert (path[0], path[-1]) == ([5, 2], [1, 2])
            assert sum(result["board"][row - 1][column - 1] for row, column in path) == 1958


def test_the_order_of_directions_decides_which_solution_comes_first(figure):
    puzzle = {"board": [[1, 1], [1, 1]], "target": 3}
    up_first = figure("path", **puzzle).result["solutions"]
    right_first = figure("path", **puzzle, order="right,up,left,down").result["solutions"]
    assert up_first == [[[2, 1], [1, 1], [1, 2]], [[2, 1], [2, 2], [1, 2]]] == right_first[::-1]


def test_a_spent_budget_is_said_in_the_text_the_result_and_the_picture(figure):
    stopped = figure("path", budget=100, captions=False)
    assert (stopped.result["visited"], stopped.result["complete"]) == (100, False)
    assert "budget of 100 steps is spent" in stopped.summary
    assert b"spent" in stopped.encode(".svg")


def test_a_path_through_the_largest_board_needs_no_more_recursion_than_there_is(figure):
    puzzle = {"board": [[1] * 20] * 20, "target": 400, "end": "20,20"}
    [snake] = figure("path", **puzzle, order="up,down,right,left", budget=400).result["solutions"]
    assert len(snake) == 400


@pytest.mark.parametrize(("wanted", "floors"), [(1, 1), (3, 1), (2, 2)])
def test_a_new_puzzle_has_the_wanted_solutions(answer, tmp_path, wanted, floors):
    making = ("path", "--new", "--seed", "x", "--solutions", wanted, "--floors", floors)
    made = answer(*making, "--rows", 3, "--columns", 4 if floors == 1 else 2)
    board = {
        (row % 3 + 1, column, row // 3 + 1)[: len(made["start"])]: number
        for row, numbers in enumerate(made["board"])
        for column, number in enumerate(numbers, 1)
    }
    paths = every_path(board, tuple(made["start"]), tuple(made["end"]))
    assert [sum(map(board.get, path)) for path in paths].count(made["target"]) == wanted
    assert "Solution 1" not in (tmp_path / "figure.svg").read_text()
    assert "Solution 1" in (tmp_path / "figure-answer.svg").read_text()
    again = answer("path", "figure-board.csv", "--target", made["target"], "--floors", floors)
    assert again["solutions"] == made["solutions"]


def test_the_film_has_a_frame_for_each_step_on_and_each_step_back(figure):
    small = figure("path", board=[[1, 2, 3], [4, 5, 6]], target=12, prune="none")
    film = Image.open(io.BytesIO(small.encode(".gif")))
    assert film.n_frames == 2 * small.result["visited"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + BOARD.replace("\n", "\r\n"),
        BOARD.replace(",", ";"),
        "My board,,\n\n" + BOARD.replace("\n", "\n,,\n"),
        BOARD.replace("9", "9.0"),
    ],
)
def test_a_board_as_people_save_it_reads_as_the_clean_one(answer, tmp_path, text):
    (tmp_path / "BOARD.CSV").write_bytes(text.encode())
    result = answer("path", "BOARD.CSV", "--target", 17)
    assert result["board"] == [[1, 2, 3], [4, -5, 6], [7, 8, 9]]


@pytest.mark.parametrize(
    ("text", "flags", "said"),
    [
        ("1,2\n\n3,4.5\n", (), "b.csv, line 3: 4.5 is not a whole number"),
        ("1,2\n3\n4,5\n", (), "b.csv, line 2"),
        ("1,2\n3,1e30\n", (), "b.csv, line 2"),
        (("1," * 20 + "1\n") * 20, (), "at most 400 squares"),
        (BOARD, ("--start", "4,1"), "--start: 4,1 is off the board"),
        (BOARD, ("--end", "1,1,2"), "--floors"),
        (BOARD, ("--floors", 2), "not 2 equal floors"),
        (BOARD, ("--floors", 3, "--end", "1,1"), "row,column,floor"),
        (BOARD, ("--order", "up,up,left,down"), "--order"),
        (BOARD, ("--show", 9), "--show 9"),
        (BOARD, ("--seed", 1), "without --new"),
    ],
)
def test_bad_boards_and_flags_are_refused(refused, tmp_path, text, flags, said):
    (tmp_path / "b.csv").write_text(text)
    assert said in refused("path", "b.csv", "--target", 5, *flags)
