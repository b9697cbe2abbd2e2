"""Sequential and linked lists in storage, before and after one change."""

from collections.abc import Iterator, Mapping, Sequence

from terrain.draw.layout import stacked
from terrain.draw.scene import Bounds, Point, Scene, bow
from terrain.draw.theme import Accent
from terrain.figures.figure import Figure, Frame
from terrain.figures.options import Key
from terrain.figures.parts import cell, cell_width, legend, put_under
from terrain.figures.settings import LinkedList
from terrain.recursion.lists import HEAD, KINDS, NOWHERE, Cells, Field, Place, Write
from terrain.wording import counted, listed

DEFAULT_INSERT = "C"
ROW = 36
_NAMES = {"sequential": "Sequential", "singly": "Singly linked", "doubly": "Doubly linked"}
_FIELDS: dict[str, tuple[Field, ...]] = {
    "sequential": ("item",),
    "singly": ("next", "item"),
    "doubly": ("next", "item", "previous"),
}
_ACCENTS: dict[str, Accent] = {"move": "orange", "link": "orange", "store": "green", "free": "red"}


def make(settings: LinkedList) -> Figure:
    items, new = settings.list, DEFAULT_INSERT if settings.insert is None else settings.insert
    lists = {name: KINDS[name](items) for name in ([settings.method] if settings.method else KINDS)}
    before = {name: dict(each.cells) for name, each in lists.items()}
    if settings.delete is None:
        position = settings.at or _sorted_position(items, new)
        title, slots = f"Insert {new} at position {position}", len(items) + 1
        for each in lists.values():
            each.insert(position, new)
    else:
        position = items.index(settings.delete) + 1
        title, slots = f"Delete {settings.delete} from position {position}", len(items)
        for each in lists.values():
            each.delete(position)
    (after,) = {tuple(each.items()) for each in lists.values()}
    writes = {name: each.writes for name, each in lists.items()}
    width = cell_width([*items, *after], 52)
    change = f"{listed(items, 17) or 'nothing'} becomes {listed(after, 17) or 'nothing'}"

    def draw(done: Mapping[str, Sequence[Write]]) -> Scene:
        rows = [_row(name, before[name], done[name], slots, width) for name in lists]
        scene = stacked(rows, 22, align=0)
        last: tuple[str, Accent] = (
            ("stored", "green") if settings.delete is None else ("freed", "red")
        )
        put_under(scene, legend([("moved, or link set", "orange"), last]), 20)
        return scene

    def film() -> Iterator[Frame]:
        done: dict[str, list[Write]] = {name: [] for name in lists}
        yield Frame(draw(done), change, 1.5)
        for name in lists:
            for write in writes[name]:
                done[name].append(write)
                yield Frame(draw(done), f"{_NAMES[name]}: {_said(write)}", 1.1)
        yield Frame(draw(done), change)

    costs = {
        name: {"moves": _count(each, "move"), "links": _count(each, "link")}
        for name, each in writes.items()
    }
    told = "; ".join(
        f"{_NAMES[name].lower()}, {_cost(name, each)}" for name, each in writes.items()
    )
    return Figure(
        settings,
        {"before": list(items), "after": list(after), "position": position, **costs},
        f"{title}: {change}.\nCost: {told}.",
        title,
        lambda: Frame(draw(writes), change),
        film,
    )


def _sorted_position(items: Sequence[Key], new: Key) -> int:
    """Before the first greater item. Numbers come before words."""
    ranks = [(isinstance(item, str), item) for item in items]
    later = (i for i, rank in enumerate(ranks, 1) if rank > (isinstance(new, str), new))
    return next(later, len(items) + 1)


def _count(writes: Sequence[Write], kind: str) -> int:
    return sum(write.kind == kind for write in writes)


def _cost(name: str, writes: Sequence[Write]) -> str:
    if name == "sequential":
        return f"{counted(_count(writes, 'move'), 'element')} moved"
    return f"{counted(_count(writes, 'link'), 'link')} set"


def _said(write: Write) -> str:
    field, address = write.place
    if write.kind == "free":
        return f"free address {address}"
    value = write.cells[write.place]
    if write.kind == "link":
        link = "the head" if address == HEAD else f"{field} of {write.cells['item', address]}"
        return f"set {link} to {value or 'nil'}"
    return f"{write.kind} {value} {'to' if write.kind == 'move' else 'at'} address {address}"


def _row(name: str, before: Cells, writes: Sequence[Write], slots: int, width: float) -> Scene:
    scene, span = Scene(), (slots + 1) * (width + 12)
    marks = {write.place: _ACCENTS[write.kind] for write in writes}
    scene.place(_storage(name, before, {}, slots, width))
    scene.place(
        _storage(name, writes[-1].cells if writes else before, marks, slots, width), span + 64
    )
    top, left = scene.bounds.top - 16, -width / 2 - 84
    scene.line([(left, top - 22), (2 * span + 64 - width / 2, top - 22)], "rule", 1)
    scene.label(f"{_NAMES[name]}, before", (left, top), 18, align="start", bold=True)
    scene.label(
        f"After: {_cost(name, writes)}",
        (span + 64 - width / 2, top),
        18,
        "orange",
        "start",
        bold=True,
    )
    for i, field in enumerate(("address", *_FIELDS[name])):
        scene.label(field, (left, _down(name, i - 1)), 15, "muted", "start")
    y = _down(name, _FIELDS[name].index("item"))
    scene.arrow([(span - width / 2 + 14, y), (span - width / 2 + 50, y)], "faint", 3, 12)
    return scene


def _down(name: str, row: int) -> float:
    """Where a row lies. Row -1, the addresses, lies under the rest and under any arrows there."""
    if row >= 0:
        return row * ROW
    return (len(_FIELDS[name]) - 1) * ROW + 32 + (50 if name == "doubly" else 0)


def _storage(
    name: str, cells: Cells, marks: Mapping[Place, Accent], slots: int, width: float
) -> Scene:
    scene, pitch, fields = Scene(), width + 12, _FIELDS[name]
    scene.reserve(Bounds(-width / 2, -ROW / 2 - (52 if "next" in fields else 8), 0, 0))
    for address in range(0 if "next" in fields else 1, slots + 1):
        x = address * pitch
        scene.label(
            str(address or "head"), (x, _down(name, -1) if address else ROW - 6), 15, "muted"
        )
        for row, field in enumerate(fields if address else fields[:1]):
            place, y = (field, address), row * ROW
            value, mark = cells.get(place), marks.get(place)
            if value is None:
                cell(scene, "", (x, y), width, ROW - 3, mark, radius=4)
            elif field == "item":
                cell(
                    scene,
                    str(value),
                    (x, y),
                    width,
                    ROW - 3,
                    mark or "blue",
                    solid=bool(mark),
                    radius=4,
                )
            else:
                cell(scene, str(value or "nil"), (x, y), width, ROW - 3, mark, size=15, radius=4)
            if field != "item" and value not in (None, NOWHERE):
                side = 1 if field == "next" else -1
                arc = _arc(x, cells[place] - address, side, width)
                edge = y - side * ROW / 2
                scene.arrow(
                    [(a, edge + b) for a, b in arc], mark or "faint", 2.2 if mark else 1.6, 8
                )
    return scene


def _arc(x: float, reach: int, side: int, width: float) -> list[Point]:
    """A link's arrow. Longer ones stand further out on their cells, so that they nest."""
    if reach == side:
        inset, rise = 0.33, 15
    else:
        inset, rise = (-0.1, 50) if reach * side > 0 else (0.12, 34)
    inset *= width if reach > 0 else -width
    return bow((x + inset, 0), (x + reach * (width + 12) - inset, 0), (0, -side * rise))
