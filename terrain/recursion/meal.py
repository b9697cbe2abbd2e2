"""The smallest recursion there is."""

from typing import Literal, NamedTuple


class Step(NamedTuple):
    action: Literal["call", "return"]
    bites: int


def eat(bites: int, steps: list[Step]) -> None:
    """To eat a meal: if the plate is empty, stop; otherwise take a bite, and eat the rest."""
    steps.append(Step("call", bites))
    if bites > 0:
        eat(bites - 1, steps)
    steps.append(Step("return", bites))
