"""Eating a meal of N bites: a staircase of calls down to the empty plate, and back up."""

import math
from collections.abc import Iterator, Sequence

from terrain.draw.scene import Point, Scene
from terrain.draw.theme import PALE, Accent
from terrain.figures.figure import Figure, Frame
from terrain.figures.settings import Meal
from terrain.recursion.meal import Step, eat
from terrain.wording import counted, ends

MOST_ROWS = 9
WIDTH, HEIGHT, PITCH, INDENT = 330, 62, 80, 34


def make(settings: Meal) -> Figure:
    n, steps = settings.n, list[Step]()
    eat(n, steps)
    calls = [step.bites for step in steps if step.action == "call"]
    rows = ends(calls, MOST_ROWS)
    told = f"{counted(len(calls), 'call')} down to the empty plate, and as many returns"

    def film() -> Iterator[Frame]:
        for i, (action, bites) in enumerate(steps):
            if bites in rows:
                said = f"Call eat({bites})" if action == "call" else f"eat({bites}) returns"
                yield Frame(_staircase(rows, steps[: i + 1]), said, 0.9)

    title = f"Eat a meal of {counted(n, 'bite')}"
    return Figure(
        settings,
        {"n": n, "calls": len(calls), "steps": steps},
        f"{title}: {told}.",
        title,
        lambda: Frame(_staircase(rows, steps), told),
        film,
        f"Abridged: {MOST_ROWS - 1} of {len(calls)} calls." if None in rows else "",
    )


def _staircase(rows: Sequence[int | None], steps: Sequence[Step]) -> Scene:
    scene, numbers = Scene(), {step: i for i, step in enumerate(steps, 1)}
    meal = rows[0] or 0
    for i, bites in enumerate(rows):
        # The unseen calls have all been made, or have all returned, once the row past them has.
        called = numbers.get(Step("call", (rows[i + 1] or 0) if bites is None else bites))
        returned = numbers.get(Step("return", (rows[i - 1] or 0) if bites is None else bites))
        if not called:
            break
        y, half = i * PITCH, WIDTH / 2 + (len(rows) - 1 - i) * INDENT
        if i:
            above, turn = y - PITCH + HEIGHT / 2 + 2, half + INDENT * 0.65
            scene.arrow([(-turn, above), (-turn, y), (-half - 2, y)], "blue")
            if returned:
                scene.arrow([(half + 2, y), (turn, y), (turn, above)], "green")
        if bites is None:
            scene.label("and so on, a bite at a time", (0, y), 17, "muted")
            continue
        accent: Accent = "orange" if bites == 0 else "blue"
        scene.box((0, y), 2 * half, HEIGHT, PALE[accent], accent, radius=10)
        _plate(scene, (-WIDTH / 2 + 38, y), bites, meal)
        what = f"take a bite, then eat({bites - 1})" if bites else "base case: the plate is empty"
        scene.label(f"eat({bites})", (-WIDTH / 2 + 76, y - 12), 19, align="start", bold=True)
        scene.label(what, (-WIDTH / 2 + 76, y + 13), 16, "muted", "start")
        out = half + (INDENT if i else 12)
        scene.label(f"{called}. call", (-out, y), 16, "blue", "end")
        if returned:
            scene.label(f"{returned}. return", (out, y), 16, "green", "start")
    return scene


def _plate(scene: Scene, at: Point, bites: int, meal: int) -> None:
    """A pie, with a slice for each bite."""

    def rim(share: float) -> Point:
        return at[0] + 19 * math.sin(math.tau * share), at[1] - 19 * math.cos(math.tau * share)

    scene.disc(at, 24, "paper", "faint")
    if bites:
        scene.polygon([at, *(rim(1 - bites / meal * i / 48) for i in range(49))], "orange")
    for cut in range(bites + 1 if bites and 1 < meal <= 12 else 0):
        scene.line([at, rim(1 - cut / meal)], "paper", 1.5)
