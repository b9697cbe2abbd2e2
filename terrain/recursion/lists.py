"""One list kept three ways in numbered storage, with every write counted.

Addresses count from 1, so that a link of 0 leads nowhere. Address 0 holds the list's head.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

NOWHERE = HEAD = 0
Field = Literal["item", "next", "previous"]
Place = tuple[Field, int]
Cells = dict[Place, Any]


class Write(NamedTuple):
    kind: Literal["move", "link", "store", "free"]
    place: Place
    cells: Cells  # all of the storage afterwards


class Storage:
    """Positions in the list count from 1."""

    def __init__(self, items: Sequence[Any]) -> None:
        self.cells: Cells = {("item", at): item for at, item in enumerate(items, 1)}
        self.length = len(items)
        self.writes: list[Write] = []

    def write(self, kind: Literal["move", "link", "store"], place: Place, value: Any) -> None:
        self.cells[place] = value
        self.writes.append(Write(kind, place, dict(self.cells)))

    def free(self, address: int) -> None:
        self.cells = {place: value for place, value in self.cells.items() if place[1] != address}
        self.writes.append(Write("free", ("item", address), dict(self.cells)))

    def items(self) -> list[Any]:
        raise NotImplementedError

    def insert(self, position: int, item: Any) -> None:
        raise NotImplementedError

    def delete(self, position: int) -> None:
        raise NotImplementedError


class Sequential(Storage):
    """The order is that of the addresses, so a change moves everything after it."""

    def items(self) -> list[Any]:
        return [self.cells["item", at] for at in range(1, self.length + 1)]

    def insert(self, position: int, item: Any) -> None:
        self._make_room(position)
        self.write("store", ("item", position), item)
        self.length += 1

    def delete(self, position: int) -> None:
        self._close_gap(position)
        self.free(self.length)
        self.length -= 1

    def _make_room(self, at: int) -> None:
        if at <= self.length:
            self._make_room(at + 1)
            self.write("move", ("item", at + 1), self.cells["item", at])

    def _close_gap(self, at: int) -> None:
        if at < self.length:
            self.write("move", ("item", at), self.cells["item", at + 1])
            self._close_gap(at + 1)


class SinglyLinked(Storage):
    """The order is that of the links, so nothing ever moves."""

    def __init__(self, items: Sequence[Any]) -> None:
        super().__init__(items)
        self.cells |= {("next", at): (at + 1) % (len(items) + 1) for at in range(len(items) + 1)}

    def items(self, after: int = HEAD) -> list[Any]:
        at = self.cells["next", after]
        return [] if at == NOWHERE else [self.cells["item", at], *self.items(at)]

    def address(self, position: int) -> int:
        return HEAD if position == 0 else int(self.cells["next", self.address(position - 1)])

    def insert(self, position: int, item: Any) -> None:
        before, new = self.address(position - 1), self.length + 1
        self.write("store", ("item", new), item)
        self.join(new, self.cells["next", before])
        self.join(before, new)
        self.length += 1

    def delete(self, position: int) -> None:
        old = self.address(position)
        self.join(self.address(position - 1), self.cells["next", old])
        self.free(old)

    def join(self, first: int, second: int) -> None:
        self.write("link", ("next", first), second)


class DoublyLinked(SinglyLinked):
    def __init__(self, items: Sequence[Any]) -> None:
        super().__init__(items)
        self.cells |= {("previous", at): at - 1 for at in range(1, len(items) + 1)}

    def join(self, first: int, second: int) -> None:
        super().join(first, second)
        if second != NOWHERE:
            self.write("link", ("previous", second), first)


KINDS: dict[str, type[Storage]] = {
    "sequential": Sequential,
    "singly": SinglyLinked,
    "doubly": DoublyLinked,
}
