import math
import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import terrain
from terrain.recursion import fibonacci, grammar, lists
from terrain.recursion.hanoi import call_tree, hanoi


@pytest.mark.parametrize("n", [0, 1, 2, 7])
def test_hanoi_moves_the_tower_legally_in_the_fewest_moves(answer, n):
    moves = answer("hanoi", n)["moves"]
    pegs = {"A": list(range(n, 0, -1)), "B": [], "C": []}
    for disk, source, target in moves:
        assert pegs[source].pop() == disk
        assert all(disk < other for other in pegs[target])
        pegs[target].append(disk)
    assert (len(moves), len(pegs["C"])) == (2**n - 1, n)


def test_hanois_call_tree_clears_the_way_and_then_covers_the_disk():
    root = call_tree(list(hanoi(4)), 2)
    assert [call.move for call in (root, *root.calls)] == [
        (4, "A", "C"),
        (3, "A", "B"),
        (3, "B", "C"),
    ]


@pytest.mark.parametrize("method", fibonacci.METHODS)
def test_fibonacci_known_values(answer, method):
    values = [answer("fibonacci", n, "--method", method)["value"] for n in (0, 1, 7, 20)]
    assert values == [0, 1, 13, 6765]


def test_the_closed_form_never_gives_a_wrong_digit(answer):
    for n in [*range(400), 4999, 10_000]:
        assert fibonacci.closed_form(n).value == fibonacci.iterative(n).value
    assert answer("fibonacci", 100, "--method", "closed")["value"] == 354224848179261915075


@pytest.mark.parametrize("n", range(9))
def test_fibonaccis_tree_has_every_call_and_marks_those_made_before(n):
    def in_order(call):
        return [call, *(each for child in call.calls for each in in_order(child))]

    calls = in_order(fibonacci.call_tree(n, n + 1))
    assert len(calls) == fibonacci.recursive(n).steps == fibonacci.with_stack(n).steps
    for i, call in enumerate(calls):
        assert call.repeated == any(earlier.n == call.n for earlier in calls[:i])


@pytest.mark.parametrize("method", ["recursive", "tail", "iterative"])
@pytest.mark.parametrize("n", [0, 4, 500])
def test_factorial(answer, method, n):
    result = answer("factorial", n, "--method", method)
    assert result["value"] == math.factorial(n)
    assert result["deepest"] == (1 if method == "iterative" else n + 1)


def test_a_meal_goes_down_to_the_base_case_and_back(answer):
    steps = answer("meal", 2)["steps"]
    assert [f"{action} {bites}" for action, bites in steps] == [
        *("call 2", "call 1", "call 0"),
        *("return 0", "return 1", "return 2"),
    ]


def test_binary_search_probes(answer):
    result = answer("search", "17.5", "--in", "1,3,4,5,17,18,31,33")
    assert (result["index"], result["probes"]) == (-1, [3, 5, 4])
    assert answer("search", "-5", "--in", "[-7; -5; 2e3]")["index"] == 1
    assert answer("search", "fig", "--in", "apple cherry fig")["index"] == 2


@given(st.lists(st.integers(-20, 20), max_size=60), st.integers(-21, 21))
def test_binary_search_finds_what_is_there_in_logarithmic_time(figure, items, wanted):
    items.sort()
    result = figure("search", x=wanted, in_=items).result
    assert items[result["index"]] == wanted if wanted in items else result["index"] == -1
    assert len(result["probes"]) <= len(items).bit_length()


@given(st.integers(0, 1000), st.text("abé1<", min_size=1), st.integers())
def test_a_palindrome_reads_the_same_backwards(figure, n, alphabet, seed):
    text = figure("palindrome", n=n, alphabet=alphabet, seed=seed).result["text"]
    assert (len(text), text) == (n, text[::-1])
    assert set(text) <= set(alphabet)


def test_a_picked_seed_is_reported_and_makes_the_same_palindrome_again(answer):
    first, second = answer("palindrome", 30), answer("palindrome", 30)
    assert first["text"] != second["text"]
    assert answer("palindrome", 30, "--seed", first["seed"]) == first


@pytest.mark.parametrize("chained", [False, True])
def test_the_parser_agrees_with_rewriting_on_every_short_text(chained):
    more = "*" if chained else "?"
    term = rf"A(\*A){more}"
    flat = rf"{term}(\+{term}){more}"
    for letters in (each for size in range(7) for each in product("A+*()", repeat=size)):
        text = reduced = "".join(letters)
        for _ in range(3):
            reduced = re.sub(rf"\({flat}\)", "A", reduced)
        outcome = grammar.parse(text, chained=chained)
        assert isinstance(outcome, grammar.Node) == bool(re.fullmatch(flat, reduced)), text


def test_parse_exits_with_one_and_names_the_place(answer):
    assert answer("parse", "A*B+C")["tree"][2] == "+"
    assert answer("parse", "(A+B)*C")["valid"]
    assert answer("parse", "A+B+C", "--chained")["valid"]
    assert answer("parse", "A + B + C", status=1)["position"] == 7
    assert not answer("parse", "A+", "--chained", status=1)["valid"]
    assert not answer("parse", "(" * 100, status=1)["valid"]


@given(
    st.lists(st.integers(-9, 9), min_size=1, max_size=40), st.sampled_from(["recursive", "stack"])
)
def test_an_inorder_walk_sorts(figure, keys, method):
    assert figure("inorder", list=keys, method=method).result["order"] == sorted(keys)


def test_the_deepest_search_tree_is_walked(figure):
    result = figure("inorder", list=list(range(500))).result
    assert result["deepest"] == {"recursive": 500, "stack": 1}


def test_inserting_c_moves_three_elements_or_sets_two_links(answer):
    result = answer("linked-list")
    assert result["after"] == list("ABCDEF")
    assert result["sequential"] == {"moves": 3, "links": 0}
    assert result["singly"] == {"moves": 0, "links": 2}
    assert result["doubly"] == {"moves": 0, "links": 4}


@pytest.mark.parametrize("kind", lists.KINDS)
@pytest.mark.parametrize("position", range(1, 5))
def test_every_kind_of_list_changes_as_pythons_does(kind, position):
    longer, shorter, i = lists.KINDS[kind]("abc"), lists.KINDS[kind]("abcd"), position - 1
    longer.insert(position, "x")
    shorter.delete(position)
    assert "".join(longer.items()) == "abc"[:i] + "x" + "abc"[i:]
    assert "".join(shorter.items()) == "abcd"[:i] + "abcd"[i + 1 :]
    for cells in (longer.cells, shorter.cells) if kind == "doubly" else ():
        forward = {(at, to) for (field, at), to in cells.items() if field == "next" and to}
        assert forward == {(to, at) for (field, at), to in cells.items() if field == "previous"}


@pytest.mark.parametrize("method", ["classic", "diamond-square", "midpoint"])
def test_the_quadtree_figure_shows_the_world_that_gen_makes(figure, method):
    heights = figure("quadtree", seed=7, method=method, depth=5).result["heights"]
    assert np.array_equal(heights, terrain.generate(seed=7, method=method, size=33).height)
