"""Fibonacci numbers, with f(0) = 0 and f(1) = 1. Each method also says what it cost."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from typing import NamedTuple


class Answer(NamedTuple):
    value: int
    steps: int  # calls, pops, additions or multiplications
    room: int  # the most calls or numbers held at once


def recursive(n: int) -> Answer:
    calls = deepest = 0

    def f(n: int, depth: int) -> int:
        nonlocal calls, deepest
        calls, deepest = calls + 1, max(deepest, depth)
        return n if n < 2 else f(n - 1, depth + 1) + f(n - 2, depth + 1)

    return Answer(f(n, 1), calls, deepest)


def with_stack(n: int) -> Answer:
    """The same work with no recursion: a stack holds the numbers still to be worked out."""
    pending, total, pops, tallest = [n], 0, 0, 1
    while pending:
        k = pending.pop()
        pops += 1
        if k < 2:
            total += k
        else:
            pending += (k - 2, k - 1)
            tallest = max(tallest, len(pending))
    return Answer(total, pops, tallest)


def iterative(n: int) -> Answer:
    current, following = 0, 1
    for _ in range(n):
        current, following = following, current + following
    return Answer(current, n, 2)


def closed_form(n: int) -> Answer:
    """The whole number nearest to phi^n / sqrt(5).

    Floats go wrong from f(71), so this works to more digits than the answer has.
    """

    def power(base: Decimal, exponent: int) -> tuple[Decimal, int]:
        if exponent < 2:
            return base if exponent else Decimal(1), 0
        half, products = power(base, exponent // 2)
        return (half * half * base, products + 2) if exponent % 2 else (half * half, products + 1)

    with localcontext(prec=n // 4 + 20):
        root = Decimal(5).sqrt()
        raised, products = power((1 + root) / 2, n)
        return Answer(round(raised / root), products, max(1, n.bit_length()))


METHODS: dict[str, Callable[[int], Answer]] = {
    "recursive": recursive,
    "stack": with_stack,
    "iterative": iterative,
    "closed": closed_form,
}


class Call(NamedTuple):
    n: int
    value: int
    repeated: bool  # an earlier call has worked it out already
    calls: tuple["Call", ...]


def call_tree(n: int, levels: int, repeated: bool = False) -> Call:
    """The calls of `recursive`, down to so many levels."""
    if n < 2 or levels == 1:
        return Call(n, iterative(n).value, repeated, ())
    first = call_tree(n - 1, levels - 1, repeated)
    second = call_tree(n - 2, levels - 1, repeated or n > 2)  # f(n-1) has called it, unless a leaf
    return Call(n, first.value + second.value, repeated, (first, second))
