"""A figure: an algorithm's result, and the pictures that can be made of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from terrain.draw.layout import paragraph
from terrain.draw.scene import Bounds, Scene, View
from terrain.errors import TerrainError
from terrain.figures.options import FigureOptions
from terrain.progress import report

MARGIN = 32
LAST_FRAME_SECONDS = 3.0
# For each format: pixels to a scene unit, and the longest side, when no size is asked for.
_NATURAL = {".png": (2.0, 6000), ".svg": (1.0, 3000), ".gif": (1.25, 1400)}


class Frame(NamedTuple):
    scene: Scene
    caption: str
    seconds: float = 1.0


@dataclass(frozen=True)
class Figure:
    look: FigureOptions
    result: dict[str, Any]
    summary: str
    title: str
    still: Callable[[], Frame]
    film: Callable[[], Iterable[Frame]] | None = None
    note: str = ""  # what the picture leaves out; it shows even without captions
    note_fits_film: bool = True
    status: int = 0
    # Files that go beside the picture, by how their names end: "-answer", or "-board.csv".
    extras: Mapping[str, "Figure | bytes"] = field(default_factory=dict)

    @property
    def formats(self) -> tuple[str, ...]:
        moving = self.film is not None and not self.look.transparent
        return (".png", ".svg", ".gif") if moving else (".png", ".svg")

    def encode(self, suffix: str) -> bytes:
        from terrain.draw import raster, svg

        suffix = suffix.lower()
        if suffix not in self.formats:
            self.look.check_format(suffix)
            raise TerrainError("this picture has no process to watch in a GIF; use .png or .svg.")
        if suffix == ".gif":
            return self._gif()
        page = self.page()
        view = self._view(page.bounds, suffix)
        return raster.png(page, view) if suffix == ".png" else svg.svg(page, view, self._heading)

    def companions(self, suffix: str) -> dict[str, bytes]:
        """The bytes of the files that go beside the picture, by what follows its stem."""
        files = {}
        for ending, extra in self.extras.items():
            if isinstance(extra, Figure):
                files[ending + suffix] = extra.encode(suffix)
            else:
                files[ending] = extra
        return files

    def page(self) -> Scene:
        return self._pages([self.still()], self.note)[0]

    @property
    def _heading(self) -> str:
        return self.look.title or self.title

    def _gif(self) -> bytes:
        from terrain.draw.gif import gif

        assert self.film is not None
        self.look.check_format(".gif")
        frames = list(self.film())
        pages = self._pages(frames, self.note if self.note_fits_film else "")
        seconds = [frame.seconds for frame in frames[:-1]] + [LAST_FRAME_SECONDS]
        view = self._view(Bounds.around(page.bounds for page in pages), ".gif")

        def reported() -> Iterator[tuple[Scene, float]]:
            for i, page in enumerate(pages):
                report("Drawing frames", i / len(pages))
                yield page, seconds[i]

        return gif(reported(), view)

    def _pages(self, frames: list[Frame], note: str) -> list[Scene]:
        """The frames under their title and captions, all laid out alike."""
        body = Bounds.around(frame.scene.bounds for frame in frames)
        # Captions grow with a large body, so that they can be read when it is fitted to a slide.
        zoom = max(1, body.width / 1100, body.height / 900)
        width, middle = max(body.width, 640), body.centre[0]
        title = paragraph(self._heading, width, 28 * zoom, "ink", bold=True)
        captions = [paragraph(frame.caption, width, 17 * zoom) for frame in frames]
        caption_y = body.top - 28 * zoom - max(caption.bounds.bottom for caption in captions)
        footnote = paragraph(note, width, 15 * zoom, "orange")
        pages = []
        for frame, caption in zip(frames, captions, strict=True):
            page = Scene()
            page.reserve(body)
            if self.look.captions:
                page.place(title, middle, caption_y - 22 * zoom - title.bounds.bottom)
                page.place(caption, middle, caption_y)
            page.place(frame.scene)
            if note:
                page.place(footnote, middle, body.bottom + 32 * zoom)
            pages.append(page)
        return pages

    def _view(self, bounds: Bounds, suffix: str) -> View:
        bounds = bounds.grown(max(MARGIN, bounds.width / 50))
        if self.look.size:
            width, height = self.look.size
            scale = min(width / bounds.width, height / bounds.height)
        else:
            scale, longest = _NATURAL[suffix]
            scale = min(scale, longest / max(bounds.width, bounds.height))
            width, height = round(bounds.width * scale), round(bounds.height * scale)
        x, y = width / 2 - bounds.centre[0] * scale, height / 2 - bounds.centre[1] * scale
        return View(width, height, scale, x, y, self.look.theme, self.look.transparent)
