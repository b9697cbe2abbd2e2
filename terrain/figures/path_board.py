"""A Magic Path board with a path on it."""

from itertools import accumulate, pairwise

from terrain.draw.lettering import fitted, text_width
from terrain.draw.scene import Bounds, Point, Scene, between
from terrain.draw.theme import PALE, Accent, Tone
from terrain.recursion.magic_path import Puzzle, Route, Square

GAP = 24


class BoardDrawing:
    """The floors of a three-dimensional board lie side by side."""

    def __init__(self, puzzle: Puzzle, links: bool = False) -> None:
        self.puzzle, self.links = puzzle, links
        self.rows, self.columns, self.floors = (*max(puzzle.board), 1)[:3]
        self.floors_across = self.floors if self.floors <= 4 else -(-self.floors // 2)
        widest = max(text_width(str(number), 20, bold=True) for number in puzzle.board.values())
        self.side = max(68.0, min(96.0, widest + 12))
        self.pitch = self.side + GAP
        self.number_size = min(22, 20 * (self.side - 12) / widest)

    def centre(self, square: Square) -> Point:
        row, column, floor = (*square, 1)[:3]
        down, across = divmod(floor - 1, self.floors_across)
        x = (column - 1 + across * (self.columns + 0.8)) * self.pitch
        return x, (row - 1 + down * (self.rows + 1.1)) * self.pitch

    def draw(self, route: Route = (), head: Accent | None = None) -> Scene:
        """`head` colours the last square of a path that is still being searched."""
        scene = Scene()
        for floor in range(1, self.floors + 1):
            self._headings(scene, floor)
        for square, following in pairwise(route):
            if square[2:] == following[2:]:
                self._link(scene, self.centre(square), self.centre(following))
        board = self.puzzle.board
        totals = dict(zip(route, accumulate(board[square] for square in route), strict=True))
        ends: dict[Square, Accent] = {self.puzzle.end: "orange", self.puzzle.start: "green"}
        tags = self._tags(route)
        for square in board:
            accent = ends.get(square, "purple" if square in tags else None)
            if head and route[-1:] == (square,):
                accent = head
            self._tile(scene, square, accent, totals.get(square), tags.get(square, ""))
        return scene

    def _tags(self, route: Route) -> dict[Square, str]:
        """Where the path comes into a floor, and where it leaves one."""
        sources, sinks = {self.puzzle.start: "START"}, {self.puzzle.end: "END"}
        for square, following in pairwise(route):
            if square[2:] != following[2:]:
                sinks[square], sources[following] = f"L{following[2]}", f"L{square[2]}"
        tags = {square: f"from {name}" for square, name in sources.items()}
        tags |= {square: f"to {name}" for square, name in sinks.items()}
        tags |= {self.puzzle.start: "START", self.puzzle.end: "END"}
        return tags | {
            each: f"{sources[each]} to {sinks[each]}" for each in sources if each in sinks
        }

    def _headings(self, scene: Scene, floor: int) -> None:
        left, top = self.centre((1, 1, floor))
        right, bottom = self.centre((self.rows, self.columns, floor))
        out = self.side / 2 + 20
        scene.reserve(Bounds(left, top, right, bottom).grown(out + 8))
        for row in range(self.rows):
            scene.label(str(row + 1), (left - out, top + row * self.pitch), 14, "muted")
        for column in range(self.columns):
            scene.label(str(column + 1), (left + column * self.pitch, top - out), 14, "muted")
        if self.floors > 1:
            scene.label(
                f"Floor {floor}", ((left + right) / 2, top - out - 26), 17, "purple", bold=True
            )

    def _link(self, scene: Scene, start: Point, end: Point) -> None:
        x, y = between(start, end, 0.5)
        on_x, on_y = (end[0] - start[0]) / self.pitch, (end[1] - start[1]) / self.pitch

        def at(along: float, aside: float) -> Point:
            return x + along * on_x - aside * on_y, y + along * on_y + aside * on_x

        if self.links:
            scene.arrow([at(-GAP / 2, -11), at(GAP / 2 - 1, -11)], "blue", 4, 12)
            scene.arrow([at(GAP / 2, 11), at(1 - GAP / 2, 11)], "purple", 2.5, 10)
        else:
            scene.polygon([at(-GAP, -14), at(GAP, -14), at(GAP, 14), at(-GAP, 14)], "blue")
            scene.line([at(-3, -6), at(3, 0), at(-3, 6)], "paper", 3)

    def _tile(
        self, scene: Scene, square: Square, accent: Accent | None, total: int | None, tag: str
    ) -> None:
        x, y = self.centre(square)
        side, crossed = self.side, total is not None
        ink: Tone = "paper" if crossed else "ink"
        if crossed:
            scene.box((x, y), side, side, accent or "blue", radius=14)
            running = f"sum {total}"
            scene.label(running, (x, y + side * 0.31), fitted(running, 11.5, side - 8), ink)
        else:
            scene.box((x, y), side, side, PALE[accent] if accent else "panel", accent, radius=14)
        scene.label(str(self.puzzle.board[square]), (x, y), self.number_size, ink, bold=crossed)
        size = fitted(tag, 11, side - 4, bold=True)
        paint = ink if crossed or not accent else accent
        scene.label(tag, (x, y - side * 0.31), size, paint, bold=True)
