"""N factorial, three ways. Each adds what it does to a list of steps."""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Step(NamedTuple):
    action: Literal["call", "loop", "return"]
    n: int
    value: int | None  # what is returned, or else the product so far


def recursive(n: int, steps: list[Step]) -> int:
    """Each call waits for the next, and multiplies on the way back."""
    steps.append(Step("call", n, None))
    value = 1 if n == 0 else n * recursive(n - 1, steps)
    steps.append(Step("return", n, value))
    return value


def tail_recursive(n: int, steps: list[Step], product: int = 1) -> int:
    """Each call multiplies on the way down, so nothing is left to do on the way back."""
    steps.append(Step("call", n, product))
    value = product if n == 0 else tail_recursive(n - 1, steps, n * product)
    steps.append(Step("return", n, value))
    return value


def iterative(n: int, steps: list[Step]) -> int:
    product = 1
    steps.append(Step("call", n, None))
    for k in range(1, n + 1):
        product *= k
        steps.append(Step("loop", k, product))
    steps.append(Step("return", n, product))
    return product


METHODS: dict[str, Callable[[int, list[Step]], int]] = {
    "recursive": recursive,
    "tail": tail_recursive,
    "iterative": iterative,
}
