"""Pieces that several figures draw alike."""

from collections.abc import Sequence

from terrain.draw.lettering import fitted, text_width
from terrain.draw.scene import Bounds, Point, Scene
from terrain.draw.theme import PALE, Accent
from terrain.wording import ends

Entry = tuple[str, Accent | None]


def cell(
    scene: Scene,
    text: str,
    at: Point,
    width: float,
    height: float,
    accent: Accent | None = None,
    *,
    solid: bool = False,
    size: float = 18,
    radius: float = 7,
) -> None:
    """Text in a box: plain, tinted with an accent, or solid in it."""
    fill = "panel" if accent is None else accent if solid else PALE[accent]
    scene.box(at, width, height, fill, accent or "rule", radius=radius)
    size = fitted(text, size, width - 6, solid)
    scene.label(text, at, size, "paper" if solid and accent else "ink", bold=solid)


def cell_width(texts: Sequence[object], least: float, size: float = 18) -> float:
    return max([least, *(text_width(str(text), size) + 16 for text in texts)])


def stack(entries: Sequence[Entry], width: float, room: int, size: float = 16) -> Scene:
    """A stack standing on the origin, with room for that many entries; it abridges any more."""
    scene, pitch = Scene(), size * 2.25
    scene.reserve(Bounds(-width / 2 - 5, -room * pitch - 4, width / 2 + 5, 2))
    scene.line([(-width / 2 - 4, 0), (width / 2 + 4, 0)], "faint", 2.5)
    for i, entry in enumerate(ends(entries, room)):
        at = (0, -(i + 0.5) * pitch - 3)
        if entry is None:
            more = f"{len(entries) - room + 1} more"
            scene.label(more, at, fitted(more, size - 2, width), "muted")
        else:
            cell(scene, entry[0], at, width, pitch - 5, entry[1], size=size, radius=5)
    return scene


def legend(entries: Sequence[Entry]) -> Scene:
    scene, x = Scene(), 0.0
    for text, accent in entries:
        cell(scene, "", (x, 0), 18, 18, accent, radius=5)
        scene.label(text, (x + 17, 0), 15, "muted", "start")
        x += text_width(text, 15) + 46
    return scene


def put_under(scene: Scene, part: Scene, gap: float) -> None:
    above, bounds = scene.bounds, part.bounds
    scene.place(part, above.centre[0] - bounds.centre[0], above.bottom + gap - bounds.top)
