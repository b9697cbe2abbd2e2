"""A search tree, its keys dropping into order, and the stack at each visit."""

from collections.abc import Iterator, Mapping, Sequence

from terrain.draw.scene import Scene
from terrain.figures.figure import Figure, Frame
from terrain.figures.parts import Entry, cell, cell_width, stack
from terrain.figures.settings import Inorder
from terrain.recursion.search_tree import WALKS, Visit, build, by_recursion
from terrain.wording import counted, listed

MOST_NODES, TALLEST_STACK, HEIGHT = 24, 6, 42
_STACKS = {
    "recursive": ("Call stack", "of the recursion"),
    "stack": ("Explicit stack", "of the loop"),
}


def make(settings: Inorder) -> Figure:
    tree = build(settings.list)
    methods = [settings.method] if settings.method else list(WALKS)
    walks = {name: list(WALKS[name](tree)) for name in methods}
    (order,) = {tuple(visit.node.key for visit in visits) for visits in walks.values()}
    deepest = {name: max(len(visit.stack) for visit in visits) for name, visits in walks.items()}
    # A node's ancestors were inserted before it, so the first keys are the top of the same tree.
    top = build(settings.list[:MOST_NODES])
    places, walks = list(by_recursion(top)), {name: list(WALKS[name](top)) for name in methods}

    def film() -> Iterator[Frame]:
        yield Frame(
            _walk(places, walks, 0), "Walk the left subtree, visit the node, walk the right"
        )
        for count, (node, _) in enumerate(places, 1):
            scene = _walk(places, walks, count, moving=True)
            yield Frame(scene, f"Visit {node.key}")

    caption = f"{counted(len(order), 'key')}, inserted as {listed(settings.list)}"
    stacks = "; ".join(f"{_STACKS[name][0].lower()} {depth}" for name, depth in deepest.items())
    abridged = f"Abridged: the first {MOST_NODES} keys inserted." if len(order) > MOST_NODES else ""
    return Figure(
        settings,
        {"order": list(order), "deepest": deepest},
        f"In order: {listed(order, 100)}\nGreatest depth: {stacks}.",
        "Inorder walk of a binary search tree",
        lambda: Frame(_walk(places, walks, len(places)), caption),
        film,
        abridged,
    )


def _walk(
    places: Sequence[Visit], walks: Mapping[str, list[Visit]], done: int, *, moving: bool = False
) -> Scene:
    """Each node stands over its place in the order, as deep as its chain of ancestors is long."""
    width = cell_width([visit.node.key for visit in places], 50)
    pitch, levels = width + 18, max(len(visit.stack) for visit in places)
    drop = min(68, 816 / levels)
    at = {node: (i * pitch, (len(chain) - 1) * drop) for i, (node, chain) in enumerate(places)}
    scene, floor, left = Scene(), (levels - 1) * drop + 84, -width / 2 - 24
    for node, chain in places:
        if len(chain) > 1:
            scene.line([at[chain[-2]], at[node]], "faint", 2)
    for i, (node, _) in enumerate(places):
        (x, y), text, now = at[node], str(node.key), moving and i == done - 1
        if i < done:
            scene.dashes((x, y), (x, floor), "rule", 1.5)
            cell(scene, text, (x, floor), width, HEIGHT, "orange" if now else "green", solid=True)
        cell(
            scene,
            text,
            (x, y),
            width,
            HEIGHT,
            "orange" if now else "blue" if i < done else None,
            radius=HEIGHT,
        )
    scene.label("In order", (left, floor), 17, align="end", bold=True)
    base = floor + HEIGHT / 2
    for name, visits in walks.items():
        room = min(TALLEST_STACK, max(len(visit.stack) for visit in visits))
        base += max(room, 1.5) * 36 + 30
        for i, visit in enumerate(visits[:done]):
            entries: list[Entry] = [(str(node.key), None) for node in visit.stack[:-1]]
            top: Entry = (str(visit.node.key), "orange" if moving and i == done - 1 else "green")
            scene.place(stack([*entries, top], width, room), i * pitch, base)
        scene.label(_STACKS[name][0], (left, base - 36), 17, align="end", bold=True)
        scene.label(_STACKS[name][1], (left, base - 14), 15, "muted", "end")
    return scene
