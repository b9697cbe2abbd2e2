"""Scenes set beside and under one another."""

from collections.abc import Sequence

from terrain.draw.lettering import wrapped
from terrain.draw.scene import Bounds, Scene
from terrain.draw.theme import Paint


def beside(scenes: Sequence[Scene], gap: float, align: float = 0.5) -> Scene:
    """`align` is 0 to line up the tops, 1 the bottoms."""
    row, x = Scene(), 0.0
    for scene in scenes:
        bounds = scene.bounds
        row.place(scene, x - bounds.left, -bounds.top - align * bounds.height)
        x += bounds.width + gap
    return row


def stacked(scenes: Sequence[Scene], gap: float, align: float = 0.5) -> Scene:
    """`align` is 0 to line up the left edges, 1 the right."""
    column, y = Scene(), 0.0
    for scene in scenes:
        bounds = scene.bounds
        column.place(scene, -bounds.left - align * bounds.width, y - bounds.top)
        y += bounds.height + gap
    return column


def sheet(
    scenes: Sequence[Scene], gap: float, columns: int | None = None, aspect: float | None = None
) -> Scene:
    """Equal cells with the scenes' origins in line.

    With an `aspect`, width over height, they come out as large as a room of that shape allows.
    """
    cell = Bounds.around(scene.bounds for scene in scenes)
    width, height = cell.width + gap, cell.height + gap
    shape, cost_of_gaps = (aspect, 0.6) if aspect else (1.7, 2.5)

    def badness(across: int) -> float:
        rows = -(-len(scenes) // across)
        spare = rows * across - len(scenes)
        return max(across * width / shape, rows * height) * (1 + cost_of_gaps * spare / len(scenes))

    columns = columns or min(range(len(scenes), 0, -1), key=badness)
    grid = Scene()
    for i, scene in enumerate(scenes):
        grid.place(scene, i % columns * width, i // columns * height)
    return grid


def paragraph(
    text: str, width: float, size: float = 16, paint: Paint = "muted", *, bold: bool = False
) -> Scene:
    """Centred lines, the first of them at the origin."""
    scene = Scene()
    for i, line in enumerate(wrapped(text, size, width, bold)):
        scene.label(line, (0, i * size * 1.4), size, paint, bold=bold)
    return scene
