"""Reads a function of x by recursive descent. The text is never run as Python.

sum     = product, then any of (+ or -) product
product = signed, then any of (* or / or nothing) signed
signed  = (+ or -) signed, or power
power   = atom, then perhaps (^ or **) signed
atom    = number, x, constant, function (sum), or (sum)
"""

import math
import operator
import re
from collections.abc import Callable

from terrain.errors import TerrainError, quoted, suggest

Function = Callable[[float], float]
DEEPEST_NESTING = 50
CONSTANTS = {"pi": math.pi, "e": math.e}
_FROM_MATH = ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "sqrt")
FUNCTIONS: dict[str, Function] = {
    **{name: getattr(math, name) for name in (*_FROM_MATH, "cbrt", "log", "log2", "log10")},
    "ln": math.log,
    "abs": abs,
}
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|log10|log2|[a-z_]+|\*\*|\S")
# As word processors and textbooks write them.
_SPELLINGS = {"**": "^", "\u2212": "-", "\u2013": "-", "\u00d7": "*", "\u00b7": "*", "\u03c0": "pi"}


def read_formula(text: str) -> Function:
    """The function, which gives NaN wherever it has no finite value."""
    reader = _Reader(text)
    function = reader.sum()
    reader.expect("", "an operator")

    def total(x: float) -> float:
        try:
            y = function(x)
        except (ArithmeticError, ValueError):
            return math.nan
        return y if math.isfinite(y) else math.nan

    return total


class _Reader:
    def __init__(self, text: str) -> None:
        found = _TOKEN.finditer(text.lower())
        self.tokens = [(_SPELLINGS.get(each[0], each[0]), each.start()) for each in found]
        self.tokens = [("", len(text)), *reversed(self.tokens)]
        self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[-1][0]

    def take(self) -> str:
        return self.tokens.pop()[0]

    def expect(self, token: str, wanted: str) -> None:
        if self.next != token:
            raise self.fault(wanted)
        self.take()

    def fault(self, wanted: str) -> TerrainError:
        token, position = self.tokens[-1]
        where = f"at character {position + 1}, not {quoted(token)}" if token else "at its end"
        return TerrainError(f"the function needs {wanted} {where}.")

    def sum(self) -> Function:
        left = self.product()
        while self.next in ("+", "-"):
            left = _joined(left, self.take(), self.product())
        return left

    def product(self) -> Function:
        left = self.signed()
        while self.next in ("*", "/", "(") or self.next[:1].isalpha():
            left = _joined(left, self.take() if self.next in "*/" else "*", self.signed())
        return left

    def signed(self) -> Function:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise TerrainError(f"the function nests more than {DEEPEST_NESTING} deep.")
        if self.next in ("+", "-"):
            function = _joined(lambda x: 0.0, self.take(), self.signed())
        else:
            function = self.atom()
            if self.next == "^":
                function = _joined(function, self.take(), self.signed())
        self.depth -= 1
        return function

    def atom(self) -> Function:
        token = self.next
        if token == "x":
            self.take()
            return lambda x: x
        if token in CONSTANTS or re.fullmatch(_NUMBER, token):
            value = CONSTANTS.get(self.take()) or float(token)
            return lambda x: value
        if token in FUNCTIONS:
            outer, inner = FUNCTIONS[self.take()], self.bracket(f"( after {token}")
            return lambda x: outer(inner(x))
        if re.fullmatch("[a-z_]+", token):
            hint = suggest(token, ["x", *CONSTANTS, *FUNCTIONS])
            raise TerrainError(f"the function cannot use {quoted(token)}. {hint}")
        return self.bracket("a number, x or (")

    def bracket(self, wanted: str) -> Function:
        self.expect("(", wanted)
        inner = self.sum()
        self.expect(")", "a )")
        return inner


def _joined(left: Function, sign: str, right: Function) -> Function:
    apply = _OPERATORS[sign]
    return lambda x: apply(left(x), right(x))
