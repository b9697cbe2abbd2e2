"""Fibonacci numbers: the call tree with its repeated work, and what each method costs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from math import log10

from terrain.draw.scene import Scene
from terrain.draw.theme import PALE, Accent
from terrain.draw.trees import Branch, Spot, laid_out
from terrain.figures import golden, listings
from terrain.figures.figure import Figure, Frame
from terrain.figures.listing import Cursor
from terrain.figures.parts import cell_width, legend, put_under
from terrain.figures.settings import LARGEST_FIBONACCI, Fibonacci
from terrain.recursion.fibonacci import METHODS, Answer, Call, call_tree, iterative
from terrain.wording import counted, in_full, shortened

LARGEST_WHOLE_TREE, ABRIDGED_LEVELS = 8, 4
_STEPS = {"recursive": "call", "stack": "pop", "iterative": "addition", "closed": "multiplication"}
_NAMES = {"stack": "Explicit stack", "closed": "Closed form"}


def make(settings: Fibonacci) -> Figure:
    n = settings.n
    able = [name for name in METHODS if n <= LARGEST_FIBONACCI[name]]
    answers = {name: METHODS[name](n) for name in ([settings.method] if settings.method else able)}
    (value,) = {answer.value for answer in answers.values()}
    costs = "; ".join(f"{name}, {_cost(name, answer)}" for name, answer in answers.items())
    result = {"n": n, "value": value, "methods": {k: each._asdict() for k, each in answers.items()}}
    stated = f"f({n}) = {in_full(value)}"
    figure = partial(Figure, settings, result, f"f({n}) = {value}\nCost: {costs}.")
    if settings.show == "spiral":
        return figure("The golden spiral", *golden.spiral(n))
    if settings.show == "ratios":
        return figure("Closing on the golden ratio", *golden.ratios(n))
    if settings.show == "costs":
        chart = Frame(_costs(n, answers, settings.method), f"{stated}; bars on a logarithmic scale")
        return figure("What a Fibonacci number costs", lambda: chart)

    whole = n <= LARGEST_WHOLE_TREE
    spots = laid_out(_branch(call_tree(n, n + 1 if whole else ABRIDGED_LEVELS)), 10)
    calls = _calls(n)
    caption = f"{stated}. Plain recursion makes {_rounded(calls)} call{'s' * (calls > 1)}"
    caption += f" to find {n + 1:,} different values" if n > 2 else ""
    tree = figure(
        "Fibonacci by recursion",
        lambda: Frame(_tree(spots, len(spots), len(spots)), caption, cursor=_cursor(n)),
        lambda: _film(spots, caption),
        listing=listings.FIBONACCI,
    )
    return (
        tree
        if whole
        else replace(tree, note=f"Abridged: the top {ABRIDGED_LEVELS} of {n:,} levels.")
    )


def _calls(n: int) -> int:
    return 2 * iterative(n + 1).value - 1


def _rounded(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"about {Decimal(count):.1e}".replace("e+", " x 10^")


def _cost(method: str, answer: Answer) -> str:
    return counted(answer.steps, _STEPS[method])


def _branch(call: Call) -> Branch[Call]:
    width = cell_width([f"f({call.n})", shortened(call.value, 11)], 52, 18)
    return Branch(call, width, [_branch(each) for each in call.calls])


def _tree(spots: list[Spot[Call]], made: int, active: int) -> Scene:
    """The first `made` calls. Call number `active` and those that wait for it have no value yet."""
    scene, height, pitch = Scene(), 50, 84
    latest = {spot.level: i for i, spot in enumerate(spots[:made])}
    waiting = {latest[level] for level in range(spots[active].level + 1)} if active < made else ()
    for i, (call, width, x, level, parent_x) in enumerate(spots[:made]):
        y = level * pitch
        accent: Accent = "orange" if call.repeated else "blue"
        if parent_x is not None:
            scene.line([(parent_x, y - pitch + height / 2 + 1), (x, y - height / 2)])
        known = i not in waiting or not call.calls
        scene.box((x, y), width, height, PALE[accent] if known else "paper", accent, radius=9)
        scene.label(f"f({call.n})", (x, y - 11), 16, accent)
        scene.label(shortened(call.value, 11) if known else "?", (x, y + 11), 16, bold=True)
        if call.n > 1 and not call.calls:
            scene.label("…", (x, y + 36), 22, "muted")
    if made == len(spots) == active and any(spot.item.repeated for spot in spots):
        put_under(scene, legend([("first time", "blue"), ("repeated work", "orange")]), 24)
    return scene


def _film(spots: list[Spot[Call]], caption: str) -> Iterator[Frame]:
    for i, (call, *_) in enumerate(spots):
        again = ", again" if call.repeated else ""
        yield Frame(_tree(spots, i + 1, i), f"Call f({call.n}){again}", 0.6, _cursor(call.n))
    yield Frame(_tree(spots, len(spots), len(spots)), caption, cursor=_cursor(spots[0].item.n))


def _cursor(n: int) -> Cursor:
    return Cursor("base" if n < 2 else "recurse")


def _costs(n: int, answers: Mapping[str, Answer], only: str | None) -> Scene:
    scene, names = Scene(), [only] if only else list(METHODS)
    steps = {name: answers[name].steps if name in answers else _calls(n) for name in names}
    longest = max(log10(count + 2) for count in steps.values())
    for i, name in enumerate(names):
        y, length = i * 76, max(4, 460 * log10(steps[name] + 1) / longest)
        accent: Accent = "orange" if name in ("recursive", "stack") else "blue"
        ran = name in answers
        scene.label(_NAMES.get(name, name.title()), (-16, y), 19, align="end", bold=True)
        scene.box((length / 2, y), length, 40, accent if ran else PALE[accent], accent, radius=3)
        cost = _cost(name, answers[name]) if ran else f"{_rounded(steps[name])} {_STEPS[name]}s"
        detail = f"holds {answers[name].room} at once" if ran else "by formula: too many to run"
        scene.label(cost, (length + 14, y - 10), 18, align="start")
        scene.label(detail, (length + 14, y + 13), 15, "muted", "start")
    return scene
