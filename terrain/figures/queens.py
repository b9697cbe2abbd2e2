"""N queens: one board, a sheet of them, or the backtracking."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product

from terrain.draw.layout import sheet
from terrain.draw.scene import Point, Scene
from terrain.errors import TerrainError
from terrain.figures import listings
from terrain.figures.figure import Figure, Frame
from terrain.figures.listing import Cursor
from terrain.figures.pace import FILM, SLIDES, Pace
from terrain.figures.page import room_aspect
from terrain.figures.parts import Entry, stack
from terrain.figures.settings import Queens
from terrain.recursion import queens as search
from terrain.recursion.queens import Placing, Work
from terrain.wording import counted

LARGEST_BY_FLAGS = 11  # past this, starting the compiled counter is quicker
MOST_BOARDS, MOST_SQUARES_DRAWN = 96, 6200
MOST_MOMENTS = 500_000
MOST_PAUSES = 12
# The crown's outline and the tips of its points, in squares from the centre of one.
_TIPS = ((-0.33, -0.17), (-0.175, -0.27), (0, -0.31), (0.175, -0.27), (0.33, -0.17))
_NOTCHES = ((-0.17, 0.02), (-0.06, -0.01), (0.06, -0.01), (0.17, 0.02), (0.21, 0.21))
_CROWN = ((-0.21, 0.21), *(point for pair in zip(_TIPS, _NOTCHES, strict=True) for point in pair))


def make(settings: Queens) -> Figure:
    n, show = settings.n, settings.show
    method = settings.method or ("flags" if n <= LARGEST_BY_FLAGS else "bitmask")
    work = Work()
    if method == "bitmask":
        from terrain.recursion.queens_count import count_queens

        count, unique, work.placed = count_queens(n)
        solutions = search.with_flags(n, Work())  # only those that are drawn get worked out
    else:
        found = list(search.METHODS[method](n, work))
        count, unique, solutions = len(found), sum(map(search.is_unique, found)), iter(found)
    if isinstance(show, int) and show > count:
        raise TerrainError(f"--show {show}: {n} queens have {counted(count, 'solution')}.")
    number = 1 if show == "first" else show if isinstance(show, int) else None
    room = min(MOST_BOARDS, MOST_SQUARES_DRAWN // n**2)
    wanted = filter(search.is_unique, solutions) if show == "unique" else solutions
    boards = list(islice(wanted, number or room))
    first, dead_end = boards[0] if boards else None, search.first_dead_end(n)

    tally = f"{counted(count, 'solution')}, {unique:,} unique" if count else "no solution"
    effort = f"{counted(work.placed, 'queen')} placed"
    effort += "" if method == "bitmask" else f", {counted(work.tests, 'test')}"
    summary = f"{counted(n, 'queen')}: {tally}."
    summary += f" First: {_spelt(first)}." if first else ""
    summary += f" First dead end: {_spelt(dead_end)}." if dead_end else ""
    result = {
        "n": n,
        "solutions": count,
        "unique": unique,
        "first": _from_one(first),
        "first_dead_end": _from_one(dead_end),
        "method": method,
        "placed": work.placed,
        "tests": None if method == "bitmask" else work.tests,
    }

    def still() -> Frame:
        if not boards:
            caption = "There is no solution: every start ends with a row that has no safe square"
            return Frame(
                _large_board(n, dead_end or (), method, searching=True),
                caption,
                1,
                Cursor("dead end"),
            )
        if number:
            caption = f"Solution {number} of {count:,} ({unique:,} unique): {_spelt(boards[-1])}"
            return Frame(_large_board(n, boards[-1], method), caption, 1, Cursor("solved"))
        caption = f"{counted(unique, 'solution')} that no turn or mirror makes alike"
        panels = [_small_board(each, 200 if len(boards) <= 24 else 128) for each in boards]
        scene = sheet(panels, 20, aspect=room_aspect(settings))
        return Frame(scene, caption if show == "unique" else tally, 1, Cursor("solved"))

    left_out = not number and len(boards) < (unique if show == "unique" else count)
    return Figure(
        settings,
        result,
        f"{summary}\nMethod {method}: {effort}.",
        counted(n, "queen"),
        still,
        None if show == "unique" else lambda: _film(n, method, number, FILM),
        f"Only the first {len(boards)} are drawn." if left_out else "",
        note_fits_film=False,
        steps=None if show == "unique" else lambda: _film(n, method, number, SLIDES),
        listing=listings.QUEENS.get(method, listings.BACKTRACKING),
    )


class _Enough(Exception):
    """The film has seen all that it can show."""


def _film(n: int, method: str, until: int | None, pace: Pace) -> Iterator[Frame]:
    moments: list[tuple[str, Placing]] = []

    def watch(event: str, queens: Placing) -> None:
        if len(moments) == MOST_MOMENTS:
            raise _Enough
        moments.append((event, queens))

    # The bitmask counter makes the same moves as the flags.
    solutions = search.METHODS.get(method, search.with_flags)(n, Work(watch))
    with suppress(_Enough):
        for solution in islice(solutions, until):
            moments[-1] = ("solved", solution)
    found = 0
    for i, (event, queens) in enumerate(moments):
        found += event == "solved"
        pause = event == "solved" and (found <= MOST_PAUSES or found == until)
        if not pause and not pace.shows(i, len(moments)):
            continue
        scene = _large_board(n, queens, method, searching=event != "solved")
        if event == "place" and all(search.attacked(queens, len(queens), at) for at in range(n)):
            event = "dead end"
        words, seconds = _describe(event, queens, found)
        if pace.hurries(i, len(moments)) and not pause:
            words, seconds = f"skipping ahead, {counted(found, 'solution')} so far", 0.08
        yield Frame(scene, f"Step {i + 1:,}: {words}", seconds, Cursor(event))
    if len(moments) == MOST_MOMENTS:
        yield Frame(scene, f"The search goes on; this film stops at step {MOST_MOMENTS:,}")
    elif found != until:
        ending = counted(found, "solution") if found else "no solution"
        yield Frame(_large_board(n, (), method), f"Done: {ending}", 1, Cursor("done"))


def _describe(event: str, queens: Placing, found: int) -> tuple[str, float]:
    row = len(queens)
    if event == "solved":
        return f"solution {found:,} is {_spelt(queens)}", 1.6
    if event == "try":
        return "two queens share a diagonal", 0.2
    if event == "lift":
        return f"take back the queen in row {row + 1}", 0.14
    if event == "dead end":
        return f"dead end, row {row + 1} has no safe square", 0.5
    return f"place a queen in row {row}, column {queens[-1] + 1}", 0.22


def _large_board(n: int, queens: Placing, method: str, *, searching: bool = False) -> Scene:
    side = min(90, 560 / n)
    scene = Scene()
    scene.place(_squares(n, side))
    for i in range(n):
        scene.label(str(i + 1), (-18, (i + 0.5) * side), 15, "muted")
        scene.label(str(i + 1), ((i + 0.5) * side, -16), 15, "muted")
    if searching:
        _mark_attacks(scene, n, queens, side)
    for row, column in enumerate(queens):
        _crown(scene, _centre(row, column, side), side)
    if method == "stack":
        entries: list[Entry] = [
            (f"row {row}, column {column + 1}", "blue" if row == len(queens) else None)
            for row, column in enumerate(queens, 1)
        ]
        x = n * side + 130
        scene.place(stack(entries, 180, n, min(16, side / 2.3)), x, n * side)
        scene.label("The stack", (x, n * side + 20), 15, "muted")
    return scene


def _mark_attacks(scene: Scene, n: int, queens: Placing, side: float) -> None:
    if len(queens) == n and (rows := search.clash(queens, Work())):
        scene.line([_centre(row, queens[row], side) for row in rows], "red", side * 0.12)
    for row, column in product(range(len(queens), n), range(n)):
        if search.attacked(queens, row, column):
            x, y = _centre(row, column, side)
            arm = side * (0.13 if row == len(queens) else 0.06)
            for tilt in (
                arm,
                -arm,
            ):  # the same red in both themes, for the squares are pale in both
                scene.line([(x - arm, y - tilt), (x + arm, y + tilt)], (190, 36, 58), arm * 0.45)


def _small_board(queens: Placing, width: float) -> Scene:
    n, scene = len(queens), Scene()
    scene.place(_squares(n, width / n))
    for row, column in enumerate(queens):
        _crown(scene, _centre(row, column, width / n), width / n * 1.1)
    spelt = _spelt(queens)
    scene.label(spelt, (width / 2, width + 15), min(15, width * 1.7 / len(spelt)), "muted")
    return scene


@cache
def _squares(n: int, side: float) -> Scene:
    scene = Scene()
    scene.box((n * side / 2, n * side / 2), n * side + 2, n * side + 2, "light square", radius=0)
    for row, column in product(range(n), repeat=2):
        if (row + column) % 2:
            scene.box(_centre(row, column, side), side, side, "dark square", radius=0)
    scene.box(
        (n * side / 2, n * side / 2), n * side + 2, n * side + 2, None, "faint", radius=2, weight=2
    )
    return scene


def _crown(scene: Scene, at: Point, side: float) -> None:
    def placed(points: Sequence[Point]) -> list[Point]:
        return [(at[0] + x * side, at[1] + y * side) for x, y in points]

    scene.polygon(placed(_CROWN), "piece")
    scene.box((at[0], at[1] + 0.29 * side), 0.5 * side, 0.09 * side, "piece", radius=0.04 * side)
    for tip in placed(_TIPS) if side > 20 else ():
        scene.disc(tip, 0.048 * side, "piece")


def _centre(row: int, column: int, side: float) -> Point:
    return (column + 0.5) * side, (row + 0.5) * side


def _from_one(queens: Placing | None) -> list[int] | None:
    return None if queens is None else [column + 1 for column in queens]


def _spelt(queens: Placing) -> str:
    return ",".join(str(column + 1) for column in queens)
