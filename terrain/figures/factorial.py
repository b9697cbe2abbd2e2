"""N factorial: the call stack at each moment, growing and then unwinding."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from terrain.draw.lettering import fitted
from terrain.draw.scene import Scene
from terrain.figures import listings
from terrain.figures.figure import Figure, Frame
from terrain.figures.listing import Cursor
from terrain.figures.pace import FILM, SLIDES, Pace
from terrain.figures.parts import Entry, cell_width, legend, put_under, stack
from terrain.figures.settings import LARGEST_FACTORIAL, Factorial
from terrain.recursion.factorial import METHODS, Step
from terrain.wording import counted, in_full, shortened

MOST_MOMENTS, TALLEST_STACK = 14, 8
_RULES = {
    "recursive": ("by recursion", "fact(n) = n * fact(n - 1), and fact(0) = 1"),
    "tail": ("by tail recursion", "fact(n, p) = fact(n - 1, n * p), and fact(0, p) = p"),
    "iterative": ("by a loop", "one call multiplies 1 by each number up to n"),
}


class _Moment(NamedTuple):
    entries: list[Entry]
    action: str
    detail: str
    said: str
    tag: str  # of its line of code


def make(settings: Factorial) -> Figure:
    n = settings.n
    method = settings.method or next(k for k, limit in LARGEST_FACTORIAL.items() if n <= limit)
    steps: list[Step] = []
    value = METHODS[method](n, steps)
    moments = list(_moments(steps, method))
    deepest = max(len(moment.entries) for moment in moments)
    count, room = len(moments), min(deepest, TALLEST_STACK)
    shown = list(range(count))
    if count > MOST_MOMENTS:
        turn = [] if deepest == 1 else [deepest - 1, deepest, deepest + 1]
        shown = [0, 1, 2, *turn, count - 3, count - 2, count - 1]
    how, rule = _RULES[method]
    stated = f"{n}! = {in_full(value)}"

    def film(pace: Pace) -> Iterator[Frame]:
        for i, moment in enumerate(moments):
            if pace.shows(i, count):
                scene = stack(moment.entries, 420, min(deepest, 12), 22 if deepest < 9 else 17)
                seconds = 0.08 if pace.hurries(i, count) else max(0.15, min(1, 20 / count))
                caption = moment.said if i < count - 1 else stated
                yield Frame(scene, caption, seconds, Cursor(moment.tag))

    return Figure(
        settings,
        {"n": n, "value": value, "method": method, "deepest": deepest},
        f"{n}! = {value}\nFound {how}, with at most {counted(deepest, 'call')} on the stack.",
        f"Factorial {how}",
        lambda: Frame(
            _timeline(moments, shown, room), f"{stated}: {rule}", cursor=Cursor(moments[-1].tag)
        ),
        lambda: film(FILM),
        f"Abridged: {len(shown)} of {count:,} moments." if len(shown) < count else "",
        note_fits_film=False,
        steps=lambda: film(SLIDES),
        listing=listings.FACTORIAL[method],
    )


def _moments(steps: Sequence[Step], method: str) -> Iterator[_Moment]:
    waiting: list[Entry] = []
    returned = ""
    for action, n, number in steps:
        value = "" if number is None else shortened(number, 9)
        if action == "call":
            call = f"fact({n}, {value})" if value else f"fact({n})"
            yield _Moment([*waiting, (call, "blue")], "call", "", f"Call {call}", action)
            waiting.append((call, None))
        elif action == "loop":
            product = f"{returned or 1} * {n} = {value}"
            yield _Moment([(f"p = {value}", "orange")], f"times {n}", "", product, action)
        else:
            call, _ = waiting.pop()
            detail = f"{n} * {returned}" if method == "recursive" and n else ""
            said = f"{call} returns {detail + ' = ' if detail else ''}{value}"
            tag = action if n else "base"
            yield _Moment([*waiting, (call, "green")], f"return {value}", detail, said, tag)
        returned = value


def _timeline(moments: Sequence[_Moment], shown: Sequence[int], room: int) -> Scene:
    texts = [text for i in shown for text in (moments[i].action, moments[i].entries[-1][0])]
    width, scene, x = cell_width(texts, 84, 16), Scene(), 0.0
    for i in shown:
        if i and i - 1 not in shown:
            scene.label("…", (x - width / 2 + 12, -20), 26, "muted")
            x += 44
        entries, action, detail, *_ = moments[i]
        scene.place(stack(entries, width, room), x, 0)
        accent = entries[-1][1] or "ink"
        scene.label(action, (x, 22), fitted(action, 16, width + 10, True), accent, bold=True)
        scene.label(detail, (x, 44), fitted(detail, 15, width + 10), "muted")
        x += width + 20
    if room > 1:
        put_under(
            scene, legend([("called", "blue"), ("waiting", None), ("returning", "green")]), 22
        )
    return scene
