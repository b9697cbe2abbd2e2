"""Figures that fork: a tree, the H tree and Pythagoras's tree. A point is a complex number.

fork: what a branch is multiplied by to give its child, which both turns and shortens it
"""

from collections.abc import Iterator, Sequence

Piece = tuple[int, tuple[complex, ...]]  # its level and its corners


def tree(
    foot: complex, branch: complex, forks: Sequence[complex], depth: int, level: int = 0
) -> Iterator[Piece]:
    """A branch, with a smaller tree on its tip for each fork."""
    tip = foot + branch
    yield level, (foot, tip)
    if level < depth:
        for fork in forks:
            yield from tree(tip, branch * fork, forks, depth, level + 1)


def h_tree(
    middle: complex, bar: complex, fork: complex, depth: int, level: int = 0
) -> Iterator[Piece]:
    """A bar, with a smaller H tree across each end."""
    ends = middle - bar / 2, middle + bar / 2
    yield level, ends
    if level < depth:
        for end in ends:
            yield from h_tree(end, bar * fork, fork, depth, level + 1)


def pythagoras(
    a: complex, b: complex, fork: complex, depth: int, level: int = 0
) -> Iterator[Piece]:
    """A square on the line ab, a triangle on that, and a tree on each of the triangle's sides."""
    up = (b - a) * 1j
    left, right = a + up, b + up
    yield level, (a, b, right, left)
    if level < depth:
        apex = left + (right - left) * fork
        yield from pythagoras(left, apex, fork, depth, level + 1)
        yield from pythagoras(apex, right, fork, depth, level + 1)
