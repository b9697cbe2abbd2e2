"""A binary search tree, walked in order by recursion and by an explicit stack."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(eq=False)
class Node:
    key: Any
    left: "Node | None" = None
    right: "Node | None" = None


class Visit(NamedTuple):
    node: Node
    stack: tuple[Node, ...]  # at that moment, with the node on top


def insert(tree: Node | None, key: Any) -> Node:
    """An equal key goes to the right."""
    if tree is None:
        return Node(key)
    if key < tree.key:
        tree.left = insert(tree.left, key)
    else:
        tree.right = insert(tree.right, key)
    return tree


def build(keys: Iterable[Any]) -> Node | None:
    tree = None
    for key in keys:
        tree = insert(tree, key)
    return tree


def by_recursion(tree: Node | None, callers: tuple[Node, ...] = ()) -> Iterator[Visit]:
    if tree is not None:
        calls = (*callers, tree)
        yield from by_recursion(tree.left, calls)
        yield Visit(tree, calls)
        yield from by_recursion(tree.right, calls)


def by_stack(tree: Node | None) -> Iterator[Visit]:
    """The stack holds only the nodes that have yet to be visited."""
    stack: list[Node] = []
    while tree is not None or stack:
        if tree is not None:
            stack.append(tree)
            tree = tree.left
        else:
            yield Visit(stack[-1], tuple(stack))
            tree = stack.pop().right


WALKS = {"recursive": by_recursion, "stack": by_stack}
