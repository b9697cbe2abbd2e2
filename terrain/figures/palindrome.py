"""A palindrome, with an arch over each pair of letters that one call added."""

from collections.abc import Iterator, Sequence

from terrain.draw.scene import Scene, bow
from terrain.draw.theme import ACCENTS
from terrain.figures.figure import Figure, Frame
from terrain.figures.options import DEFAULT_SEED
from terrain.figures.parts import cell
from terrain.figures.settings import Palindrome
from terrain.recursion.chance import Chance
from terrain.recursion.palindrome import palindrome
from terrain.wording import counted, ends, shortened

MOST_CALLS = 11
SIDE, PITCH, RISE = 58, 66, 44


def make(settings: Palindrome) -> Figure:
    n, seed = settings.n, DEFAULT_SEED if settings.seed is None else settings.seed
    text = palindrome(n, settings.alphabet, Chance(seed))
    lengths = ends(range(n, -1, -2), MOST_CALLS)  # what each call was asked for
    caption = "Each call puts one letter at both ends of a shorter palindrome"
    caption = {0: "The base case: no letters", 1: "The base case: any one letter"}.get(n, caption)

    def film() -> Iterator[Frame]:
        for count, length in enumerate(lengths, 1):
            if length is not None:
                letter = text[(n - length) // 2] if length else ""
                said = [" needs no letter", f" is {letter}", f" puts {letter} at both ends"]
                yield Frame(_arches(text, lengths, count), f"Length {length}{said[min(2, length)]}")

    return Figure(
        settings,
        {"text": text, "n": n, "seed": seed},
        f"{text or '(empty)'}\n{counted(n, 'letter')} from seed {shortened(seed, 40)}.",
        f"A palindrome of {counted(n, 'letter')}",
        lambda: Frame(_arches(text, lengths, len(lengths)), caption),
        film,
        f"Abridged: {MOST_CALLS - 1} of {n // 2 + 1} calls." if None in lengths else "",
    )


def _arches(text: str, lengths: Sequence[int | None], made: int) -> Scene:
    scene = Scene()
    for i, length in enumerate(lengths):
        ring = len(lengths) - 1 - i
        x = (ring - (0 if len(text) % 2 else 0.5)) * PITCH
        accent = ACCENTS[i % len(ACCENTS)]
        if length == 0:
            scene.label("" if text else "(empty)", (0, 0), 24, "muted")
            continue
        for at in sorted({(-x, 0), (x, 0)}):
            if length is None:
                scene.label("…", at, 28, "muted")
            elif i < made:
                letter = text[(len(text) - length) // 2]
                cell(scene, letter, at, SIDE, SIDE, accent, size=30, radius=10)
            else:
                cell(scene, "", at, SIDE, SIDE, radius=10)
        if length and i < made:
            foot, rise = -SIDE / 2 - 4, (ring - (0 if len(text) % 2 else 0.5)) * RISE
            if length > 1:
                scene.line(bow((-x, foot), (x, foot), (0, -rise)), accent, 3)
            scene.label(str(length), (0, foot - rise - 12), 16, accent, bold=True)
    return scene
