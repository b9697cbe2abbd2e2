"""The Towers of Hanoi: a storyboard, the disks in motion, or the call tree."""

from collections.abc import Iterator, Sequence
from math import sqrt

from terrain.draw.layout import sheet
from terrain.draw.scene import Point, Scene, between
from terrain.draw.theme import ACCENTS, PALE, Accent
from terrain.draw.trees import Branch, laid_out
from terrain.figures import listings
from terrain.figures.figure import Figure, Frame
from terrain.figures.listing import Cursor
from terrain.figures.pace import FILM, SLIDES, Pace
from terrain.figures.page import room_aspect
from terrain.figures.settings import Hanoi
from terrain.recursion.hanoi import Call, Move, call_tree, calls_making, hanoi
from terrain.wording import counted, listed

PEGS = "ABC"
PANEL_WIDTH, FILM_WIDTH = 270, 840
LARGEST_STORYBOARD = LARGEST_TREE = 5
LARGEST_GLIDING = 4
MOST_LETTERING = 1.7  # times the usual size, in a crowded storyboard on a slide
Pegs = dict[str, list[int]]


def make(settings: Hanoi) -> Figure:
    n = settings.n
    moves = list(hanoi(n))
    task = f"{counted(n, 'disk')} from A to C by way of B in {counted(len(moves), 'move')}"
    spelt = listed([f"{disk}:{a}>{b}" for disk, a, b in moves[:16] + moves[16:][-16:]], 15, " ")
    title, summary = "Towers of Hanoi", f"{task}.\n{spelt}".strip()
    result = {"n": n, "count": len(moves), "moves": moves}
    whole = Cursor("start")
    if settings.show == "tree":
        root = call_tree(moves, LARGEST_TREE if n <= LARGEST_TREE else LARGEST_TREE - 1)
        return Figure(
            settings,
            result,
            summary,
            title,
            lambda: Frame(
                _tree(root, len(moves)),
                f"{task}: each call makes one, between its two calls",
                cursor=whole,
            ),
            lambda: _tree_film(root, n),
            f"Abridged: the top {LARGEST_TREE - 1} of {n} levels." if n > LARGEST_TREE else "",
            listing=listings.HANOI,
        )
    every = 1 if n <= LARGEST_STORYBOARD else 2 ** (n - 3)
    shown = {0, *range(every, len(moves), every), len(moves)}
    return Figure(
        settings,
        result,
        summary,
        title,
        lambda: Frame(_storyboard(n, moves, shown, room_aspect(settings)), task, cursor=whole),
        lambda: _film(n, moves, FILM),
        "" if every == 1 else "Abridged: the moves of the three largest disks, and the last move.",
        note_fits_film=False,
        steps=lambda: _film(n, moves, SLIDES),
        listing=listings.HANOI,
    )


def _positions(n: int, moves: Sequence[Move]) -> Iterator[Pegs]:
    """The pegs at the start and after each move; the same lists each time."""
    pegs: Pegs = {"A": list(range(n, 0, -1)), "B": [], "C": []}
    yield pegs
    for _, source, target in moves:
        pegs[target].append(pegs[source].pop())
        yield pegs


class _Towers:
    def __init__(self, n: int, width: float, lettering: float = 1) -> None:
        self.n, self.width, self.lettering = n, width, lettering
        self.thickness = width * min(0.055 * sqrt(lettering), 0.4 / max(n, 1))
        self.top = -(n + 1) * self.thickness

    def spot(self, peg: str, below: int) -> Point:
        return (PEGS.index(peg) - 1) * self.width / 3, -(below + 0.5) * self.thickness

    def draw(self, pegs: Pegs) -> Scene:
        scene, unit = Scene(), self.width / 100
        for peg in PEGS:
            x, _ = self.spot(peg, 0)
            scene.box((x, self.top / 2 + unit / 2), 1.5 * unit, unit - self.top, "rule")
            size = (11 + 1.3 * unit) * self.lettering
            scene.label(peg, (x, 3 * unit + 10 * self.lettering), size, "muted")
        scene.box((0, unit), self.width, 1.6 * unit, "faint")
        for peg, disks in pegs.items():
            for below, disk in enumerate(disks):
                self.disk(scene, disk, self.spot(peg, below))
        return scene

    def disk(self, scene: Scene, disk: int, at: Point) -> None:
        width = self.width * (0.08 + 0.23 * disk / self.n)
        height = self.thickness * 0.92
        scene.box(at, width, height, _accent(disk, self.n), radius=height / 2)
        if height > 11:
            scene.label(str(disk), at, height * 0.72, "paper", bold=True)


def _accent(disk: int, n: int) -> Accent:
    """A colour for each disk or, in a tall tower, for each band of them."""
    return ACCENTS[(disk - 1) * len(ACCENTS) // max(n, len(ACCENTS))]


def _said(move: Move) -> str:
    return "disk {} from {} to {}".format(*move)


def _storyboard(n: int, moves: Sequence[Move], shown: set[int], aspect: float | None) -> Scene:
    # The more panels share a slide, the smaller each is, so their words are set larger.
    lettering = min(max(1, sqrt(len(shown) / 8)), MOST_LETTERING) if aspect else 1
    towers, panels = _Towers(n, PANEL_WIDTH, lettering), []
    for number, pegs in enumerate(_positions(n, moves)):
        if number not in shown:
            continue
        panel = towers.draw(pegs)
        panel.label(
            f"Move {number:,}" if number else "Start",
            (0, 46 * lettering),
            17 * lettering,
            bold=True,
        )
        if number:
            disk, source, target = moves[number - 1]
            (left, _), (right, _) = towers.spot(source, 0), towers.spot(target, 0)
            y = towers.top - 6
            corner = 8 if right > left else -8
            lift = [(left, y), (left, y - 12), (left + corner, y - 20)]
            drop = [(right - corner, y - 20), (right, y - 12), (right, y + 2)]
            panel.arrow([*lift, *drop], _accent(disk, n), 2 * lettering, 9 * lettering)
            said = (
                f"disk {disk}: {source} to {target}" if lettering > 1 else _said(moves[number - 1])
            )
            panel.label(said, (0, 68 * lettering), 15 * lettering, "muted")
        panels.append(panel)
    return sheet(panels, 36, aspect=aspect)


def _film(n: int, moves: Sequence[Move], pace: Pace) -> Iterator[Frame]:
    towers, count = _Towers(n, FILM_WIDTH), len(moves)
    for number, pegs in enumerate(_positions(n, moves)):
        if not pace.shows(number, count + 1):
            continue
        caption = f"Move {number:,} of {count:,}: {_said(moves[number - 1])}" if number else "Start"
        cursor, seconds = _cursor(n, number), 0.4 if number else 1
        if number and n <= LARGEST_GLIDING and pace == FILM:
            for scene in _glide(towers, pegs, moves[number - 1]):
                yield Frame(scene, caption, 0.04, cursor)
        if pace.hurries(number, count + 1) and number < count:
            caption, seconds = f"Move {number:,} of {count:,}: skipping ahead", 0.08
        yield Frame(towers.draw(pegs), caption, seconds, cursor)


def _cursor(n: int, number: int) -> Cursor:
    calls = list(calls_making(number, n)) if number else [(n, "A", "C", "B")]
    tag = "start" if not number else "smallest" if calls[-1][0] == 1 else "largest"
    return Cursor(tag, tuple("hanoi({}, {}, {}, {})".format(*call) for call in calls))


def _glide(towers: _Towers, after: Pegs, move: Move) -> Iterator[Scene]:
    disk, source, target = move
    rest = {**after, target: after[target][:-1]}
    start, end = towers.spot(source, len(rest[source])), towers.spot(target, len(rest[target]))
    y = towers.top - towers.thickness
    legs = ((start, (start[0], y), 4), ((start[0], y), (end[0], y), 7), ((end[0], y), end, 4))
    for here, there, frames in legs:
        for i in range(frames):
            scene = towers.draw(rest)
            towers.disk(scene, disk, between(here, there, i / frames))
            yield scene


def _tree(root: Call, made: int) -> Scene:
    """Calls whose own move is not among the first `made` are left plain."""
    width, height, pitch = (92 if root.number < 100 else 124), 62, 104

    def branch(call: Call) -> Branch[Call]:
        return Branch(call, width, [branch(each) for each in call.calls])

    scene = Scene()
    for call, _, x, level, parent_x in laid_out(branch(root), 12):
        (disks, source, target), y = call.move, level * pitch
        accent, done = ACCENTS[(disks - 1) % len(ACCENTS)], call.number <= made
        if parent_x is not None:
            scene.line([(parent_x, y - pitch + height / 2 + 1), (x, y - height / 2)])
        fill = PALE[accent] if done else "panel"
        scene.box((x, y), width, height, fill, accent if done else "rule", radius=9)
        scene.label(counted(disks, "disk"), (x, y - 17), 16, bold=True)
        scene.label(f"{source} to {target}", (x, y + 1), 15)
        scene.label(f"move {call.number:,}" if done else "", (x, y + 18), 13, accent)
        if disks > 1 and not call.calls:
            scene.label("…", (x, y + 42), 22, "muted")
    return scene


def _tree_film(root: Call, n: int) -> Iterator[Frame]:
    def in_order(call: Call) -> list[Call]:
        before, after = map(in_order, call.calls) if call.calls else ([], [])
        return [*before, call, *after]

    yield Frame(_tree(root, 0), "Each call makes one move, between its two calls", 1, _cursor(n, 0))
    for call in in_order(root):
        caption = f"Move {call.number:,}: {_said(call.move)}"
        yield Frame(_tree(root, call.number), caption, 0.8, _cursor(n, call.number))
