"""A parse tree, or the place where a text stops being an expression."""

from collections.abc import Iterator

from terrain.draw.layout import paragraph
from terrain.draw.scene import Scene
from terrain.draw.theme import Accent
from terrain.draw.trees import Branch, Spot, laid_out
from terrain.errors import quoted
from terrain.figures.figure import Figure, Frame
from terrain.figures.parts import cell, cell_width, put_under
from terrain.figures.settings import Parse
from terrain.recursion.grammar import Failure, Node, parse
from terrain.wording import ends, listed, shortened

MOST_LEVELS, MOST_LEAVES, MOST_CHILDREN = 13, 36, 13
SIDE, PITCH, LETTERS_ACROSS = 38, 62, 26
_RULES: dict[str, tuple[str, Accent]] = {
    "E": ("expression", "blue"),
    "T": ("term", "green"),
    "F": ("factor", "purple"),
}


def make(settings: Parse) -> Figure:
    text = settings.text
    letters, outcome = text.replace(" ", ""), parse(text, chained=settings.chained)
    shown = shortened(letters, 41) or "The empty text"
    if isinstance(outcome, Failure):
        places = [i for i, letter in enumerate(text, 1) if letter != " "] + [len(text) + 1]
        found = letters[outcome.position : outcome.position + 1]
        wanted = " or ".join(each if len(each) > 1 else quoted(each) for each in outcome.expected)
        fault = f"At character {places[outcome.position]}, expected {wanted}"
        fault += f" but found {quoted(found) if found else 'the end'}"
        hint = " It is valid with --chained." if isinstance(parse(text, chained=True), Node) else ""
        return Figure(
            settings,
            {"valid": False, "position": places[outcome.position], "expected": outcome.expected},
            f"Not valid. {fault}.{hint}",
            f"{shown} is not an expression",
            lambda: Frame(_with_grammar(_failure(letters, outcome), settings.chained), fault),
            status=1,
        )

    levels, drawn = MOST_LEVELS, _thinned(outcome)
    while levels > 2 and _leaves(drawn, levels) > MOST_LEAVES:
        levels -= 1
    spots = laid_out(_branch(drawn, levels), 12)
    notes = ["a long chain is shown by its ends"] if drawn != outcome else []
    if any(spot.item.children and spot.level == levels - 1 for spot in spots):
        notes.append(f"below level {levels}, a branch is shown as its text")
    whole = Frame(_with_grammar(_tree(spots, levels), settings.chained), "Its parse tree")

    def film() -> Iterator[Frame]:
        for count, (node, *_) in enumerate(spots, 1):
            said = f"Look for {node.symbol}" if node.children else f"Read {node.symbol}"
            yield Frame(_tree(spots[:count], levels), said, min(0.7, 30 / len(spots)))
        yield whole

    return Figure(
        settings,
        {"valid": True, "tree": _nested(outcome)},
        f"{letters} is valid.",
        f"{shown} is an expression",
        lambda: whole,
        film,
        f"Abridged: {'; '.join(notes)}." if notes else "",
    )


def _nested(node: Node) -> object:
    return [node.symbol, *map(_nested, node.children)] if node.children else node.symbol


def _thinned(node: Node) -> Node:
    parts = ends(node.children, MOST_CHILDREN)
    return Node(node.symbol, tuple(Node("…") if part is None else _thinned(part) for part in parts))


def _leaves(node: Node, levels: int) -> int:
    return sum(_leaves(child, levels - 1) for child in node.children if levels > 1) or 1


def _branch(node: Node, levels: int) -> Branch[Node]:
    if levels == 1 and node.children:
        return Branch(node, cell_width([shortened(node.text, 13)], SIDE))
    return Branch(node, SIDE, [_branch(child, levels - 1) for child in node.children])


def _tree(spots: list[Spot[Node]], levels: int) -> Scene:
    scene, nodes = Scene(), Scene()
    for node, width, x, level, parent_x in spots:
        y = level * PITCH
        if parent_x is not None:
            scene.line([(parent_x, y - PITCH + SIDE / 2), (x, y - SIDE / 2)])
        if not node.children:
            cell(nodes, node.symbol, (x, y), SIDE, SIDE, "orange", solid=True, size=21)
            continue
        cell(nodes, node.symbol, (x, y), SIDE, SIDE, _RULES[node.symbol][1], radius=SIDE)
        if level == levels - 1:
            scene.dashes((x, y + SIDE / 2), (x, y + PITCH - SIDE / 2))
            cell(nodes, shortened(node.text, 13), (x, y + PITCH), width, SIDE, "orange")
    scene.place(nodes)
    return scene


def _failure(letters: str, failure: Failure) -> Scene:
    scene, tiles = Scene(), [*letters, "end"][: max(len(letters), failure.position + 1)]
    side = 56.0 if len(tiles) <= 14 else 40.0
    for i, letter in enumerate(tiles):
        row, column = divmod(i, LETTERS_ACROSS)
        x, y, wrong = column * (side + 6), row * (side + 30), i == failure.position
        accent: Accent | None = "red" if wrong else "green" if i < failure.position else None
        cell(scene, letter, (x, y), side, side, accent, solid=wrong, size=side / 2)
        if wrong:
            y += side / 2 + 6
            scene.polygon([(x, y), (x + 9, y + 14), (x - 9, y + 14)], "red")
    calls = listed([_RULES[symbol][0] for symbol in failure.calls], 9, " > ")
    where = f"Calls under way: {calls}" if calls else "The expression was complete before this"
    put_under(scene, paragraph(where, 800, 16), 16)
    return scene


def _with_grammar(scene: Scene, chained: bool) -> Scene:
    more = "…" if chained else ""
    bodies = (f"T+T{'+' * chained}{more} or T", f"F*F{'*' * chained}{more} or F", "letter or (E)")
    grammar = Scene()
    for i, (symbol, body) in enumerate(zip(_RULES, bodies, strict=True)):
        cell(grammar, symbol, (i * 190, 0), 30, 30, _RULES[symbol][1], size=16, radius=15)
        grammar.label(f"= {body}", (i * 190 + 22, 0), 16, "muted", "start")
    put_under(scene, grammar, 30)
    return scene
