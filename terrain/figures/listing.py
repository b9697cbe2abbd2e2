"""An algorithm's few lines, set beside its picture with the current one marked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from terrain.draw.lettering import text_width
from terrain.draw.scene import Bounds, Scene
from terrain.draw.theme import Paint
from terrain.wording import ends

SIZE, PITCH, INDENT, GUTTER, PADDING, GAP = 20, 34, 7, 50, 18, 44
PICTURE = (680, 540)  # the code is enlarged as much as the picture is larger than this
LEAST_ZOOM = 0.9
MOST_CALLS = 5


class Cursor(NamedTuple):
    """Where the algorithm is."""

    tag: str
    calls: tuple[str, ...] = ()  # those under way, outermost first


class Listing:
    """Python in which `# tag` ends each line that a cursor may name."""

    def __init__(self, source: str) -> None:
        tagged = [line.partition("  # ") for line in source.strip().splitlines()]
        self.lines = [code for code, _, _ in tagged]
        self.numbers = {
            tag: number
            for number, (_, _, tags) in enumerate(tagged, 1)
            for tag in re.findall(r"\w[\w ]*", tags)
        }


def with_listing(
    scenes: Sequence[Scene], listing: Listing, cursors: Sequence[Cursor | None]
) -> list[Scene]:
    body = Bounds.around(scene.bounds for scene in scenes)
    zoom = max(LEAST_ZOOM, body.width / PICTURE[0], body.height / PICTURE[1])
    panels = [_panel(listing, cursor, zoom) for cursor in cursors]
    panel = Bounds.around(each.bounds for each in panels)
    joined = [Scene() for _ in scenes]
    for both, scene, code in zip(joined, scenes, panels, strict=True):
        both.place(code, body.left - GAP * zoom - panel.right, body.centre[1] - panel.centre[1])
        both.place(scene)
    return joined


def _panel(listing: Listing, cursor: Cursor | None, zoom: float) -> Scene:
    size, pitch, padding = SIZE * zoom, PITCH * zoom, PADDING * zoom
    lines = [
        ((GUTTER + INDENT * (len(line) - len(line.lstrip()))) * zoom, line.lstrip())
        for line in listing.lines
    ]
    width = max(x + text_width(text, size) for x, text in lines) + padding
    scene, height = Scene(), len(lines) * pitch + 2 * padding
    scene.box((width / 2, height / 2), width, height, "panel", radius=12 * zoom)
    for number, (x, text) in enumerate(lines, 1):
        y = padding + (number - 0.5) * pitch
        current = cursor is not None and listing.numbers[cursor.tag] == number
        if current:
            inner = width - 12 * zoom
            scene.box(
                (width / 2, y),
                inner,
                pitch,
                "pale orange",
                "orange",
                radius=7 * zoom,
                weight=1.5 * zoom,
            )
        paint: Paint = "orange" if current else "faint"
        scene.label(str(number), (34 * zoom, y), 0.75 * size, paint, "end", bold=current)
        scene.label(text, (x, y), size, "ink", "start")
    calls = ends(cursor.calls, MOST_CALLS) if cursor else []
    for depth, call in enumerate(calls):
        at = (padding + 2 * INDENT * depth * zoom, height + (depth + 1) * 0.85 * pitch)
        scene.label(
            call or "…", at, 0.9 * size, "orange" if depth == len(calls) - 1 else "muted", "start"
        )
    return scene
