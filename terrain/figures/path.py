"""Magic Path: the board, its solutions, and the search drawing and erasing its path."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import prod
from typing import Any

from terrain.draw.layout import paragraph, sheet
from terrain.draw.scene import Scene
from terrain.draw.theme import Accent
from terrain.errors import TerrainError
from terrain.figures import listings
from terrain.figures.boards import board_csv, board_of, read_board
from terrain.figures.figure import Figure, Frame
from terrain.figures.listing import Cursor
from terrain.figures.options import DEFAULT_SEED
from terrain.figures.pace import FILM, SLIDES, Pace
from terrain.figures.page import room_aspect
from terrain.figures.parts import legend, put_under
from terrain.figures.path_board import BoardDrawing
from terrain.figures.settings import MagicPath
from terrain.options.kinds import InputFile
from terrain.recursion.magic_path import MOST_SOLUTIONS, Puzzle, Route, Search, Square, Verdict
from terrain.recursion.puzzle_maker import new_puzzle
from terrain.wording import counted, ends, listed

# Our own numbers. Like the article's board, it has four solutions.
DEFAULT_ROWS = (
    (235, 176, 145, 139, 101),
    (125, 216, 7, 43, 41),
    (118, 175, 198, 218, 158),
    (3, 234, 84, 76, 187),
    (94, 59, 81, 177, 36),
)
DEFAULT_START, DEFAULT_END, DEFAULT_TARGET = (5, 2), (1, 2), 1958
MOST_NEW_SQUARES = 49
MOST_BOARDS, MOST_SQUARES_DRAWN = 24, 1200
MOST_PRINTED = 8
SLIDE_LETTERING = 1.8  # times the usual size, under boards that share a slide
# For each verdict: the colour of the path's head, what the caption says, and the seconds it shows.
_MOMENTS: dict[Verdict, tuple[Accent | None, str, float]] = {
    "open": (None, "go on", 0.16),
    "retreated": (None, "step back", 0.1),
    "too much": ("red", "past the target", 0.3),
    "cut off": ("red", "cut off from END", 0.3),
    "wrong total": ("red", "END, but not the target", 0.3),
    "solved": (None, "a solution", 2.0),
}


def make(settings: MagicPath) -> Figure:
    puzzle = _new_puzzle(settings) if settings.new else _given_puzzle(settings)
    if settings.order and sorted(settings.order) != sorted(puzzle.directions):
        raise TerrainError(f"--order: give each of {', '.join(puzzle.directions)} once.")
    search = Search(puzzle, settings.order, settings.prune, settings.budget).run()
    chosen = _chosen(search, settings.show)
    drawing = BoardDrawing(puzzle, settings.links)
    task = f"From START to END, adding up to {puzzle.target}"
    notes = [] if search.complete else [_why_stopped(search)]
    if settings.show in (None, "all") and len(chosen) < len(search.solutions):
        notes.append(f"Only the first {len(chosen)} solutions are drawn.")

    def still() -> Frame:
        if settings.show == "board":
            return Frame(drawing.draw(), f"{task}, never on a square twice")
        aspect = room_aspect(settings)
        lettering = SLIDE_LETTERING if aspect and len(chosen) > 1 else 1
        panels = [_solution(drawing, search.solutions[i], i + 1, lettering) for i in chosen]
        scene = sheet(panels or [drawing.draw()], 36, aspect=aspect)
        if settings.links:
            put_under(scene, legend([("the link on", "blue"), ("the link back", "purple")]), 20)
        return Frame(scene, f"{task}: {_found(search)}", 1, Cursor("solved" if chosen else "done"))

    def film(pace: Pace) -> Iterator[Frame]:
        single = chosen and settings.show not in (None, "all")
        return _film(search, drawing, settings, chosen[0] + 1 if single else None, pace)

    searches = settings.show != "board" and not settings.new
    figure = Figure(
        settings,
        _result(search, settings),
        _summary(search, settings),
        "Magic Path",
        still,
        (lambda: film(FILM)) if searches else None,
        " ".join(notes),
        note_fits_film=False,
        steps=(lambda: film(SLIDES)) if searches else None,
        listing=listings.magic_path(settings.prune),
    )
    if not settings.new:
        return figure
    question = Frame(drawing.draw(), f"{task}, never on a square twice: {_found(search)} to find")
    return replace(
        figure,
        still=lambda: question,
        note="",
        extras={"-answer": figure, "-board.csv": board_csv(puzzle.board)},
    )


def _given_puzzle(settings: MagicPath) -> Puzzle:
    if isinstance(settings.board, InputFile):
        board = read_board(settings.board, settings.floors)
    else:
        board = board_of(settings.board or DEFAULT_ROWS, settings.floors)
    if settings.board is None:
        settings = replace(
            settings, start=settings.start or DEFAULT_START, end=settings.end or DEFAULT_END
        )
    target = DEFAULT_TARGET if settings.target is None else settings.target
    return Puzzle(board, *_ends(settings, max(board)), target)


def _new_puzzle(settings: MagicPath) -> Puzzle:
    side = 5 if settings.floors == 1 else 3
    shape: Square = (settings.rows or side, settings.columns or side)
    shape += (settings.floors,) if settings.floors > 1 else ()
    if prod(shape) > MOST_NEW_SQUARES:
        raise TerrainError(f"--new makes up to {MOST_NEW_SQUARES} squares, not {_by(shape)}.")
    start, end = _ends(settings, shape)
    wanted = settings.solutions or 1
    puzzle = new_puzzle(shape, start, end, wanted, _seed(settings))
    if puzzle is None:
        raise TerrainError(
            f"found no {_by(shape)} puzzle with {counted(wanted, 'solution')}; "
            "try another --seed, fewer --solutions or a larger board."
        )
    return puzzle


def _seed(settings: MagicPath) -> int | str:
    return DEFAULT_SEED if settings.seed is None else settings.seed


def _ends(settings: MagicPath, shape: Square) -> tuple[Square, Square]:
    start = settings.start or (shape[0], 1, 1)[: len(shape)]
    end = settings.end or (1, *shape[1:])
    for flag, square in ("--start", start), ("--end", end):
        if len(square) < len(shape):
            raise TerrainError(f"{flag}: on a board with floors, give row,column,floor.")
        if len(square) > len(shape):
            raise TerrainError(f"{flag}: give row,column; or give --floors if the board has them.")
        if any(place > side for place, side in zip(square, shape, strict=True)):
            raise TerrainError(f"{flag}: {_named(square)} is off the board, which is {_by(shape)}.")
    return start, end


def _chosen(search: Search, show: str | int | None) -> range:
    """The indices of the solutions to draw."""
    count = len(search.solutions)
    if isinstance(show, int):
        if show > count:
            raise TerrainError(f"--show {show}: the search found {counted(count, 'solution')}.")
        return range(show - 1, show)
    room = min(MOST_BOARDS, MOST_SQUARES_DRAWN // len(search.puzzle.board))
    return range(min(count, 1 if show == "first" else room))


def _solution(drawing: BoardDrawing, route: Route, number: int, lettering: float) -> Scene:
    scene = drawing.draw(route)
    bounds = scene.bounds
    numbers = [drawing.puzzle.board[square] for square in route]
    terms = [f"({each})" if each < 0 else each for each in numbers]
    scene.label(
        f"Solution {number}",
        (bounds.centre[0], bounds.bottom + 10 * lettering),
        20 * lettering,
        bold=True,
    )
    addition = paragraph(
        f"{listed(terms, 30, ' + ')} = {sum(numbers)}", max(260, bounds.width), 15 * lettering
    )
    scene.place(addition, bounds.centre[0], bounds.bottom + 38 * lettering)
    return scene


def _film(
    done: Search, drawing: BoardDrawing, settings: MagicPath, until: int | None, pace: Pace
) -> Iterator[Frame]:
    """The search run again, and watched until it finds solution `until`, or to its end."""

    def rerun(steps: int, watch: Callable[[Search, Verdict, int], None]) -> None:
        Search(done.puzzle, settings.order, settings.prune, steps, watch).run()

    moment = moments = steps = 0

    def measure(search: Search, verdict: Verdict, total: int) -> None:
        nonlocal moments, steps
        if until is None or len(search.solutions) - (verdict == "solved") < until:
            moments, steps = moments + 1, search.steps

    frames = []

    def shoot(search: Search, verdict: Verdict, total: int) -> None:
        nonlocal moment
        found = len(search.solutions)
        stay = verdict == "solved" and (found <= MOST_BOARDS or found == until)
        if moment < moments and (stay or pace.shows(moment, moments)):
            head, words, seconds = _MOMENTS[verdict]
            if pace.hurries(moment, moments) and not stay:
                words, seconds = "skipping ahead", 0.08
            caption = f"Step {search.steps:,}: total {total} of {done.puzzle.target}"
            scene = drawing.draw(search.route(), head)
            x, y = scene.bounds.centre[0], scene.bounds.bottom + 12
            scene.label(words, (x, y), 20, "green" if stay else head or "ink", bold=True)
            scene.label(f"{counted(found, 'solution')} so far", (x, y + 28), 15, "muted")
            frames.append(Frame(scene, caption, seconds, Cursor(verdict)))
        moment += 1

    rerun(done.steps, measure)
    rerun(steps, shoot)
    yield from frames
    if until is None:
        last = drawing.draw(done.solutions[-1] if done.solutions else ())
        ending = "Done" if done.complete else "Stopped early"
        yield Frame(
            last, f"{ending}: {_found(done)} in {counted(done.steps, 'step')}", 1, Cursor("done")
        )


def _result(search: Search, settings: MagicPath) -> dict[str, Any]:
    puzzle = search.puzzle
    result = {
        "solutions": [[list(square) for square in route] for route in search.solutions],
        "visited": search.steps,
        "complete": search.complete,
        "prune": settings.prune,
        "target": puzzle.target,
        "start": list(puzzle.start),
        "end": list(puzzle.end),
        "floors": settings.floors,
        "board": [list(map(int, row.split(b","))) for row in board_csv(puzzle.board).split()],
    }
    return result | {"seed": _seed(settings)} if settings.new else result


def _summary(search: Search, settings: MagicPath) -> str:
    puzzle = search.puzzle
    lines = [
        f"Target {puzzle.target} from {_named(puzzle.start)} to {_named(puzzle.end)}: "
        f"{_found(search)} in {counted(search.steps, 'step')} (--prune {settings.prune})."
    ]
    if settings.new:
        lines.insert(0, f"A new {_by(max(puzzle.board))} puzzle from seed {_seed(settings)}.")
    else:
        for route in ends(search.solutions, MOST_PRINTED):
            lines.append("  " + listed([_named(each) for each in route or ()] or ["..."], 30, " "))
    if not search.complete:
        hint = " Raise --budget to go on." if search.steps == search.budget else ""
        lines.append(_why_stopped(search) + hint)
    return "\n".join(lines)


def _found(search: Search) -> str:
    count = len(search.solutions)
    if search.complete:
        return counted(count, "solution") if count else "no solution"
    return f"at least {counted(count, 'solution')}" if count else "no solution yet"


def _why_stopped(search: Search) -> str:
    if search.steps == search.budget:
        return (
            f"The budget of {counted(search.budget, 'step')} is spent; there may be more solutions."
        )
    return f"The search stopped at {MOST_SOLUTIONS:,} solutions; there may be more."


def _named(square: Square) -> str:
    return ",".join(map(str, square))


def _by(shape: Square) -> str:
    return " by ".join(map(str, shape))
