"""Lindenmayer systems: a word is rewritten again and again, and a turtle draws it.

axiom: the first word
rule: what a symbol gives way to; a symbol with no rule stays
"""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from terrain.recursion.chance import Chance


class Choice(NamedTuple):
    word: str
    weight: float


Rules = Mapping[str, Sequence[Choice]]


class Segment(NamedTuple):
    start: complex
    end: complex
    follows: int  # the number of the segment drawn before it on its way from the root, or -1


def words(axiom: str, rules: Rules, chance: Chance) -> Iterator[str]:
    """The word at each depth from 0. Every symbol is rewritten at once."""
    word = axiom
    while True:
        yield word
        word = "".join(_pick(rules[each], chance) if each in rules else each for each in word)


def _pick(choices: Sequence[Choice], chance: Chance) -> str:
    if len(choices) == 1:
        return choices[0].word
    return choices[chance.weighted([choice.weight for choice in choices])].word


def turtle(word: str, angle: float, heading: float, draws: str) -> Iterator[Segment]:
    """Steps of length 1 from the origin. Angles are in degrees, anticlockwise from the x axis."""
    place, step, last = 0j, cmath.rect(1, math.radians(heading)), -1
    left = cmath.rect(1, math.radians(angle))
    branches, numbers = [], count()
    for symbol in word:
        if symbol in draws:
            yield Segment(place, place + step, last)
            place, last = place + step, next(numbers)
        elif symbol == "+":
            step *= left
        elif symbol == "-":
            step /= left
        elif symbol == "f":
            place += step
        elif symbol == "|":
            step = -step
        elif symbol == "[":
            branches.append((place, step, last))
        elif symbol == "]":
            place, step, last = branches.pop()


def counts(axiom: str, rules: Rules, counted: str | None = None) -> Iterator[int]:
    """How many symbols the word has at each depth, or how many of those `counted`.

    No word is built. Where there is a choice, this is the most that there can be.
    """
    symbols = {*axiom, *rules}.union(*(word for each in rules.values() for word, _ in each))
    becomes = {symbol: int(counted is None or symbol in counted) for symbol in symbols}
    while True:
        yield sum(becomes[symbol] for symbol in axiom)
        becomes |= {
            symbol: max(sum(becomes[each] for each in word) for word, _ in choices)
            for symbol, choices in rules.items()
        }
