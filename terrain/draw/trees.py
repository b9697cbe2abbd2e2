"""Tidy layout of a tree: subtrees as close as they fit, and each parent over its children."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
_Outline = list[tuple[float, float]]  # a subtree's left and right edge on each level


@dataclass(eq=False)
class Branch(Generic[T]):
    item: T
    width: float
    children: Sequence["Branch[T]"] = ()
    offset: float = field(default=0.0, init=False)  # from its parent


class Spot(NamedTuple, Generic[T]):
    item: T
    width: float
    x: float
    level: int
    parent_x: float | None


def laid_out(root: Branch[T], gap: float) -> list[Spot[T]]:
    """Every node's place, parents before children."""
    _pack(root, gap)
    return list(_spots(root, None, 0))


def _pack(branch: Branch[T], gap: float) -> _Outline:
    below: _Outline = []
    for child in branch.children:
        outline = _pack(child, gap)
        facing = zip(below, outline, strict=False)
        child.offset = x = max((right + gap - left for (_, right), (left, _) in facing), default=0)
        joined = [(left + x, right + x) for left, right in outline]
        for level, (left, _) in enumerate(below[: len(joined)]):
            joined[level] = (left, joined[level][1])
        below = joined + below[len(joined) :]
    middle = branch.children[-1].offset / 2 if branch.children else 0
    for child in branch.children:
        child.offset -= middle
    own = (-branch.width / 2, branch.width / 2)
    return [own, *((left - middle, right - middle) for left, right in below)]


def _spots(branch: Branch[T], parent_x: float | None, level: int) -> Iterator[Spot[T]]:
    x = (parent_x or 0) + branch.offset
    yield Spot(branch.item, branch.width, x, level, parent_x)
    for child in branch.children:
        yield from _spots(child, x, level + 1)
