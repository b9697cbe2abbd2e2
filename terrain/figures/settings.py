"""Each figure's options and limits. A class's docstring is its command's help.

They are apart from the figures so that --help loads no drawing code.
"""

import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

from terrain.errors import TerrainError, quoted
from terrain.figures.options import (
    BoardRows,
    BoardSource,
    FigureOptions,
    Item,
    Items,
    Key,
    NameOrNumber,
    TracedOptions,
    check_comparable,
    check_limit,
)
from terrain.options.declare import option
from terrain.options.kinds import Choice, InputFile, Line, Many, Number, Seed, Switch, Whole
from terrain.options.palette_option import PALETTE

DEEPEST = {"triangle": 11, "carpet": 6, "arrowhead": 10}
MOST_QUEENS = {"naive": 9, "board": 10, "flags": 12, "stack": 12, "bitmask": 16}
LARGEST_FIBONACCI = {"recursive": 30, "stack": 30, "iterative": 10_000, "closed": 10_000}
LARGEST_FACTORIAL = {"recursive": 500, "tail": 500, "iterative": 1500}
_DIRECTION = Choice("up", "right", "left", "down", "above", "below")
_SQUARE = Many(Whole(1, 400), 2, 3, "R,C[,L]")
_SEED_HELP = "Any integer or text; one is picked and printed if not given"


def _limits(limits: dict[str, int]) -> str:
    return ", ".join(f"{name} to {limit}" for name, limit in limits.items())


def _check_method(n: int, method: str | None, limits: dict[str, int]) -> None:
    if method:
        able = " or ".join(name for name, limit in limits.items() if n <= limit)
        check_limit(f"with --method {method}, N", n, limits[method], f"Use --method {able}.")


@dataclass(frozen=True)
class Sierpinski(FigureOptions):
    """Sierpinski's triangle, carpet or arrowhead curve."""

    depth: int | None = option(
        None, Whole(0, 11), f"Levels: {_limits(DEEPEST)}; by default 6, or 4 for the carpet"
    )
    shape: str = option("triangle", Choice(*DEEPEST), "Which fractal")
    style: str | None = option(None, Choice("filled", "outline"), "Filled unless it is a curve")
    palette: str | InputFile = option("sunset", PALETTE, "A built-in palette or your own file")
    colour_by: str = option("position", Choice("position", "depth", "none"), "What picks a colour")
    show: str = option("last", Choice("last", "steps"), "The last depth, or every depth to it")

    def check(self) -> None:
        check_limit(f"--depth of the {self.shape}", self.depth or 0, DEEPEST[self.shape])
        if self.shape == "arrowhead" and self.style == "filled":
            raise TerrainError("--style: the arrowhead is a curve, and has nothing to fill.")


@dataclass(frozen=True)
class MagicPath(TracedOptions):
    """Magic Path: cross a board of numbers so that the squares add up to a target."""

    board: InputFile | BoardRows | None = option(
        None, BoardSource(), "A CSV file of up to 400 whole numbers", place="argument"
    )
    target: int | None = option(None, Whole(-(10**12), 10**12), "What the path adds up to")
    start: tuple[int, ...] | None = option(None, _SQUARE, "From 1; bottom left on your own board")
    end: tuple[int, ...] | None = option(None, _SQUARE, "From 1; top right on your own board")
    floors: int = option(1, Whole(1, 8), "A 3-D board: the file's rows are this many equal floors")
    order: tuple[str, ...] | None = option(
        None, Many(_DIRECTION, 4, 6, "A,B,C,D"), "Default up,right,left,down; in 3-D, above,below"
    )
    prune: str = option("full", Choice("none", "sum", "full"), "When to abandon a path")
    budget: int = option(1_000_000, Whole(1, 10**9), "Steps after which the search stops")
    show: str | int | None = option(
        None,
        NameOrNumber(Choice("all", "first", "board"), 10**6),
        "all (the default), first, a solution's number, or the bare board",
    )
    links: bool = option(False, Switch(), "Draw each square's link back as well as its link on")
    new: bool = option(
        False, Switch(), "Make a puzzle, its answer and its board file", "New puzzle"
    )
    seed: int | str | None = option(None, Seed(), _SEED_HELP, "New puzzle")
    solutions: int | None = option(None, Whole(1, 24), "How many; default 1", "New puzzle")
    rows: int | None = option(None, Whole(2, 12), "Default 5, or 3 in 3-D", "New puzzle")
    columns: int | None = option(None, Whole(2, 12), "Default 5, or 3 in 3-D", "New puzzle")

    @property
    def takes_seed(self) -> bool:
        return self.new

    def check(self) -> None:
        if self.new:
            self.refuse_given("with --new, which finds its own", "target")
            if self.board is not None:
                raise TerrainError("--new makes its own board; leave out the file or --new.")
        else:
            self.refuse_given("without --new", "seed", "solutions", "rows", "columns")
            if self.board is not None and self.target is None:
                raise TerrainError("--target is needed with your own board.")
            if self.board is None and self.floors > 1:
                raise TerrainError("--floors needs a board file, or --new.")
        if self.show == "board" and (self.links or self.new):
            raise TerrainError("--show board draws no path, which --links and --new both need.")


@dataclass(frozen=True)
class Queens(TracedOptions):
    """Place N queens so that none attacks another."""

    n: int = option(8, Whole(1, 16), "Queens, and the side of the board", place="argument")
    method: str | None = option(
        None, Choice(*MOST_QUEENS), f"{_limits(MOST_QUEENS)}; by default flags, or bitmask past 11"
    )
    show: str | int = option(
        "first",
        NameOrNumber(Choice("first", "all", "unique"), 1000),
        "first, all, unique, or a solution's number up to 1000",
    )

    def check(self) -> None:
        _check_method(self.n, self.method, MOST_QUEENS)


@dataclass(frozen=True)
class Hanoi(TracedOptions):
    """The Towers of Hanoi: move N disks from peg A to C by way of B."""

    n: int = option(3, Whole(0, 20), "Disks", place="argument")
    show: str = option("moves", Choice("moves", "tree"), "A storyboard, or the call tree")

    def check(self) -> None:
        if self.show == "tree" and self.n == 0:
            raise TerrainError("--show tree needs at least one disk.")


@dataclass(frozen=True)
class Fibonacci(TracedOptions):
    """Fibonacci numbers four ways, their call tree and the golden spiral."""

    n: int = option(6, Whole(0, 10_000), "Which number; f(0) is 0", place="argument")
    method: str | None = option(
        None, Choice(*LARGEST_FIBONACCI), f"{_limits(LARGEST_FIBONACCI)}; by default all that can"
    )
    show: str = option("tree", Choice("tree", "costs", "spiral", "ratios"), "Which picture")

    def check(self) -> None:
        _check_method(self.n, self.method, LARGEST_FIBONACCI)
        fewest = {"spiral": 1, "ratios": 2}.get(self.show, 0)
        if self.n < fewest:
            raise TerrainError(f"--show {self.show} needs N to be at least {fewest}.")
        if self.code and self.show != "tree":
            raise TerrainError(f"--code follows the call tree; leave out --show {self.show}.")


@dataclass(frozen=True)
class Factorial(TracedOptions):
    """N factorial, with the call stack growing and unwinding."""

    n: int = option(4, Whole(0, 1500), "The number", place="argument")
    method: str | None = option(
        None,
        Choice(*LARGEST_FACTORIAL),
        f"{_limits(LARGEST_FACTORIAL)}; by default the first that can",
    )

    def check(self) -> None:
        _check_method(self.n, self.method, LARGEST_FACTORIAL)


@dataclass(frozen=True)
class Meal(FigureOptions):
    """Eat a meal of N bites: calls down to the base case, and the way back."""

    n: int = option(4, Whole(0, 500), "Bites", place="argument")


@dataclass(frozen=True)
class Search(TracedOptions):
    """Binary search of a sorted list."""

    x: Key = option(17.5, Item(), "The number or word to look for", place="argument")
    in_: tuple[Key, ...] = option(
        (1, 3, 4, 5, 17, 18, 31, 33), Items(0, 10_000), "Up to 10000 values, smallest first"
    )

    def check(self) -> None:
        check_comparable((self.x, *self.in_))
        for first, second in pairwise(self.in_):
            if first > second:  # type: ignore[operator]
                raise TerrainError(
                    f"--in is not sorted: {quoted(first)} comes before {quoted(second)}. "
                    "Binary search needs the smallest first."
                )


@dataclass(frozen=True)
class Bisect(FigureOptions):
    """Find where a function of x is zero by halving a bracket."""

    expr: str | None = option(
        None, Line(200), "Up to 200 characters; default x^3-2x-5 from 2 to 3", place="argument"
    )
    a: float | None = option(None, Number(-1e15, 1e15), "One end", place="argument")
    b: float | None = option(None, Number(-1e15, 1e15), "The other end", place="argument")
    tolerance: float = option(1e-10, Number(0, 1e15), "Stop when abs(f) is at most this")

    def check(self) -> None:
        if (self.expr, self.a, self.b).count(None) not in (0, 3):
            raise TerrainError('give the function and both ends, as in: bisect "x^2-2" 1 2')
        if self.a is not None and self.a == self.b:
            raise TerrainError(f"the two ends must differ; both are {self.a:g}.")


@dataclass(frozen=True)
class Palindrome(FigureOptions):
    """Build a random palindrome of N letters, from the outside in."""

    n: int = option(9, Whole(0, 1000), "Length", place="argument")
    alphabet: str = option(ascii_uppercase, Line(1000), "The letters to pick from")
    seed: int | str | None = option(None, Seed(), _SEED_HELP)

    @property
    def takes_seed(self) -> bool:
        return True

    def check(self) -> None:
        if not self.alphabet:
            raise TerrainError("--alphabet needs at least one letter.")
        for letter in self.alphabet:
            if unicodedata.category(letter)[0] in "MZC":
                raise TerrainError(f"--alphabet: {letter!a} is not a letter that stands alone.")


@dataclass(frozen=True)
class Parse(FigureOptions):
    """Check an expression by mutual recursion, and draw its parse tree."""

    text: str = option(
        "(A+B)*C", Line(100), "Up to 100 letters, +, * and brackets", place="argument"
    )
    chained: bool = option(False, Switch(), "Allow sums and products of more than two")


@dataclass(frozen=True)
class Inorder(FigureOptions):
    """Build a binary search tree and walk it in order."""

    list: tuple[Key, ...] = option(
        (50, 30, 70, 20, 40, 60, 80, 35, 45, 75),
        Items(1, 500),
        "Up to 500 numbers or words, as they are inserted",
        place="argument",
    )
    method: str | None = option(None, Choice("recursive", "stack"), "One walk instead of both")

    def check(self) -> None:
        check_comparable(self.list)


@dataclass(frozen=True)
class LinkedList(FigureOptions):
    """Insert into or delete from sequential, singly and doubly linked lists."""

    list: tuple[Key, ...] = option(
        tuple("ABDEF"), Items(0, 16), "Up to 16 numbers or words", place="argument"
    )
    insert: Key | None = option(None, Item(), "What to insert; C goes into the default list")
    delete: Key | None = option(None, Item(), "What to delete instead")
    at: int | None = option(None, Whole(1, 17), "Where to insert; by default in sorted order")
    method: str | None = option(
        None, Choice("sequential", "singly", "doubly"), "One kind of list instead of all three"
    )

    def check(self) -> None:
        if self.delete is None:
            check_limit("--at, in this list,", self.at or 1, len(self.list) + 1)
        else:
            self.refuse_given("with --delete", "insert", "at")
            if self.delete not in self.list:
                raise TerrainError(f"--delete: {quoted(self.delete)} is not in the list.")
        if self.insert is None and self.delete is None and self.list != LinkedList.list:
            raise TerrainError("give --insert or --delete with your own list.")


@dataclass(frozen=True)
class Quadtree(FigureOptions):
    """The terrain algorithm itself, level by level."""

    depth: int = option(7, Whole(0, 9), "Levels of subdivision")
    method: str = option(
        "classic", Choice("classic", "diamond-square", "midpoint"), "As in terrain gen"
    )
    seed: int | str | None = option(None, Seed(), _SEED_HELP)
    palette: str | InputFile = option("natural", PALETTE, "A built-in palette or your own file")

    @property
    def takes_seed(self) -> bool:
        return True
