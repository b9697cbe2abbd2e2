"""A parser whose three functions call one another.

E = T+T or T
T = F*F or F
F = letter or (E)
"""

from collections.abc import Callable
from typing import NamedTuple


class Node(NamedTuple):
    symbol: str  # E, T or F; or a character, which has no children
    children: tuple["Node", ...] = ()

    @property
    def text(self) -> str:
        return "".join(child.text for child in self.children) or self.symbol


class Failure(NamedTuple):
    position: int  # from 0, among the characters that are not spaces
    expected: tuple[str, ...]
    calls: tuple[str, ...]  # those under way, outermost first


class _Stuck(Exception):
    pass


def parse(text: str, *, chained: bool = False) -> Node | Failure:
    """With `chained`, a sum or a product may have more than two parts."""
    rest = list(reversed("".join(text.split())))
    length = len(rest)
    calls: list[str] = []
    expected: list[str] = []  # all that would have done for the next character

    def expression() -> Node:
        return series("E", term, "+")

    def term() -> Node:
        return series("T", factor, "*")

    def factor() -> Node:
        calls.append("F")
        parts = (take(),) if sees("a letter") else (need("("), expression(), need(")"))
        return Node(calls.pop(), parts)

    def series(symbol: str, part: Callable[[], Node], sign: str) -> Node:
        calls.append(symbol)
        parts = [part()]
        while (chained or len(parts) == 1) and sees(sign):
            parts += (take(), part())
        return Node(calls.pop(), tuple(parts))

    def sees(wanted: str) -> bool:
        expected.append(wanted)
        if not rest:
            return wanted == "the end"
        return rest[-1].isalpha() if wanted == "a letter" else rest[-1] == wanted

    def take() -> Node:
        expected.clear()
        return Node(rest.pop())

    def need(wanted: str) -> Node:
        if not sees(wanted):
            raise _Stuck
        return take()

    try:
        tree = expression()
        if not sees("the end"):
            raise _Stuck
    except _Stuck:
        return Failure(length - len(rest), tuple(expected), tuple(calls))
    return tree
