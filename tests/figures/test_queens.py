from itertools import combinations

import pytest

from terrain.recursion.queens import METHODS, Work, is_unique
from terrain.recursion.queens_count import count_queens

# OEIS A000170 and A002562, from N = 1.
SOLUTIONS = (1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712)
UNIQUE = (1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233)


@pytest.mark.parametrize("n", range(1, 9))
def test_the_methods_find_the_same_true_solutions_in_the_same_order(n):
    first, *others = (list(method(n, Work())) for method in METHODS.values())
    assert all(found == first for found in others)
    assert (len(set(first)), sum(map(is_unique, first))) == (SOLUTIONS[n - 1], UNIQUE[n - 1])
    for queens in first:
        assert all(
            abs(queens[a] - queens[b]) not in (0, b - a) for a, b in combinations(range(n), 2)
        )


def test_the_compiled_counter_gives_the_published_counts():
    counts = [count_queens(n)[:2] for n in range(1, 14)]
    assert counts == list(zip(SOLUTIONS, UNIQUE, strict=True))


@pytest.mark.parametrize("method", [*METHODS, "bitmask"])
def test_eight_queens(answer, method):
    result = answer("queens", "--method", method)
    assert (result["solutions"], result["unique"]) == (92, 12)
    assert result["first"] == [1, 5, 8, 6, 3, 7, 2, 4]
    assert result["first_dead_end"] == [1, 3, 5, 2, 4]


def test_the_work_is_that_of_the_textbook_search(figure):
    work = {name: figure("queens", method=name).result for name in ("board", "flags", "stack")}
    assert {result["placed"] for result in work.values()} == {2056}
    assert work["board"]["tests"] > work["flags"]["tests"] == work["stack"]["tests"] == 15720


@pytest.mark.parametrize("n", [2, 3])
def test_no_solution_is_said_plainly(run, n):
    status, out, _ = run("queens", n)
    assert status == 0
    assert "no solution" in out


def test_the_film_shows_the_first_dead_end_and_stops_at_the_first_solution(figure):
    captions = [frame.caption for frame in figure("queens").film()]
    assert captions[4] == "Step 5: dead end, row 6 has no safe square"
    assert captions[-1].endswith("1,5,8,6,3,7,2,4")
