import math
from itertools import pairwise

import pytest

from terrain.recursion.formula import read_formula


@pytest.mark.parametrize(
    ("text", "a", "b", "root"),
    [
        ("x**3-2*x-5", 2, 3, 2.0945514815),
        ("x^3 - 2x - 5", 3, 2, 2.0945514815),
        ("-x^2+2", -3, -0.5, -math.sqrt(2)),
        ("-cos(x)+x", 0, 1, 0.7390851332),
        ("x-1", 1, 2, 1),
    ],
)
def test_roots(answer, text, a, b, root):
    result = answer("bisect", text, a, b, "--tolerance", "1e-11")
    assert result["root"] == pytest.approx(root, abs=1e-10)
    for wide, narrow in pairwise(result["steps"]):
        assert wide["middle"] in (narrow["low"], narrow["high"])
        assert narrow["low"] <= root + 1e-10 and root - 1e-10 <= narrow["high"]


def test_it_stops_as_soon_as_the_tolerance_is_met(answer):
    values = [abs(step["value"]) for step in answer("bisect", "--tolerance", 0.01)["steps"]]
    assert values[-1] <= 0.01 < min(values[:-1])


@pytest.mark.parametrize(
    ("text", "at_three"),
    [
        ("-x^2", -9),
        ("2^x^2", 512),
        ("2**-x", 0.125),
        ("12/x/2", 2),
        ("10-x-2", 5),
        ("2x(x+1)", 24),
        ("1e2X", 300),
        ("log10(100) + ln(e) \u2212 abs(-x)", 0),
    ],
)
def test_formulas_follow_the_usual_rules(text, at_three):
    assert read_formula(text)(3) == pytest.approx(at_three)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("x^2+1", -1, 2), "same sign"),
        (("1/x", -1, 2), "has a pole"),
        (("1/x", -1, 1), "a pole"),
        (("tan(x)", 1, 2), "pole near x = 1.5707"),
        (("x/abs(x)", -1, 2), "jumps"),
        (("x^2-2", 1, 2, "--tolerance", "1e-20"), "cannot be reached"),
        (("sqrt(x)", -1, 1), "no finite value at x = -1"),
        (("9^9^9^9+x", 0, 1), "no finite value"),
        (("open('made.txt','w')", 0, 1), "cannot use 'open'"),
        (("x.real", 0, 1), "at character 2"),
        (("x+", 0, 1), "at its end"),
        (("(" * 99 + "x" + ")" * 99, -1, 1), "nests"),
        (("x", "nan", 1), "not allowed"),
        (("x", 1), "both ends"),
        (("x", 1, 1), "must differ"),
    ],
)
def test_refusals(refused, arguments, said):
    assert said in refused("bisect", *arguments)
