"""A figure: an algorithm's result, and the pictures that can be made of it."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from terrain.draw.scene import Bounds, Field, Scene, View
from terrain.errors import TerrainError
from terrain.figures.listing import Cursor, Listing, with_listing
from terrain.figures.options import (
    LARGEST_GIF,
    LARGEST_SIDE,
    SLIDE_DPI,
    FigureOptions,
    TracedOptions,
)
from terrain.figures.page import Words, lay_out
from terrain.progress import report

if TYPE_CHECKING:
    from PIL.Image import Image

LAST_FRAME_SECONDS = 3.0
LARGEST_HELD = 2**24  # pixels of a PNG that is drawn whole, for Pillow to pack tightly


class _Natural(NamedTuple):
    """A format's picture when no size is asked for."""

    scale: float  # pixels to a scene unit
    longest: int
    dpi: int


_NATURAL = {
    ".png": _Natural(2.0, 6000, 192),
    ".svg": _Natural(1.0, 3000, 96),
    ".pdf": _Natural(2.0, 6000, SLIDE_DPI),
    ".gif": _Natural(1.25, 1400, 120),
}


class Frame(NamedTuple):
    scene: Scene
    caption: str
    seconds: float = 1.0
    cursor: Cursor | None = None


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
    steps: Callable[[], Iterable[Frame]] | None = None  # for slides, if not the film's frames
    listing: Listing | None = None
    bleeds: bool = False  # the picture runs to the edges, with no margin or words

    def encode(self, suffix: str) -> bytes:
        suffix = suffix.lower()
        self.look.check_format(suffix)
        if suffix == ".gif":
            return self._gif()
        if suffix == ".pdf":
            from terrain.draw.pdf import pdf

            pages = self.slides()
            return pdf(_reported(pages), self._view(pages, suffix), self._heading)
        page = self.page()
        return self._picture(page, self._view([page], suffix), suffix)

    def frames(self, suffix: str) -> tuple[int, Iterator[bytes]]:
        """How many steps there are, and each as a .png or .svg, made when it is asked for."""
        pages = self.slides()
        view = self._view(pages, suffix)
        return len(pages), (self._picture(page, view, suffix) for page in _reported(pages))

    def companions(self, suffix: str) -> dict[str, bytes]:
        """The bytes of the files that go beside the picture, by what follows its stem."""
        files = {}
        for ending, extra in self.extras.items():
            if isinstance(extra, Figure):
                files[ending + suffix] = extra.encode(suffix)
            else:
                files[ending] = extra
        return files

    def thumbnail(self, side: int) -> "Image":
        """The still on its background, with this longer side."""
        from terrain.draw.raster import render

        page = self.page()
        whole = self._view([page], ".png")
        share = side / max(whole.width, whole.height)
        size = max(1, round(whole.width * share)), max(1, round(whole.height * share))
        view = View(
            *size, whole.scale * share, whole.x * share, whole.y * share, whole.theme, False
        )
        return render(list(page.marks()), view, (0, 0, *size), 4)

    def page(self) -> Scene:
        return self._pages([self.still()], self.note)[0]

    def slides(self) -> list[Scene]:
        steps = self.steps or self.film
        if steps is None or self.look.still:
            return [self.page()]
        return self._pages(list(steps()), self.note if self.note_fits_film else "")

    @property
    def _heading(self) -> str:
        return self.look.title or self.title

    def _picture(self, page: Scene, view: View, suffix: str) -> bytes:
        from terrain.draw import raster, svg
        from terrain.formats.print_png import print_png

        if suffix == ".svg":
            return svg.svg(page, view, self._heading)
        marks, (width, height) = list(page.marks()), view[:2]
        painter = raster.Painter(marks, view, raster.samples_for(view))
        assert view.dpi
        if width * height > LARGEST_HELD or any(isinstance(mark.shape, Field) for mark in marks):
            return print_png(
                width,
                height,
                view.dpi,
                lambda top, bottom: np.asarray(painter.window((0, top, width, bottom))),
            )
        stream = io.BytesIO()
        painter.window((0, 0, width, height)).save(stream, "PNG", dpi=(view.dpi, view.dpi))
        return stream.getvalue()

    def _gif(self) -> bytes:
        from terrain.draw.gif import gif

        if self.film is None:
            raise TerrainError("this picture has no process to watch in a GIF; use .png or .svg.")
        frames = list(self.film())
        pages = self._pages(frames, self.note if self.note_fits_film else "")
        seconds = [frame.seconds for frame in frames[:-1]] + [LAST_FRAME_SECONDS]
        return gif(zip(_reported(pages), seconds, strict=True), self._view(pages, ".gif"))

    def _pages(self, frames: list[Frame], note: str) -> list[Scene]:
        scenes = [frame.scene for frame in frames]
        if self.bleeds:
            return scenes
        if self.listing and isinstance(self.look, TracedOptions) and self.look.code:
            scenes = with_listing(scenes, self.listing, [frame.cursor for frame in frames])
        words = Words(self._heading, [frame.caption for frame in frames], note)
        return lay_out(scenes, words, self.look)

    def _view(self, pages: Sequence[Scene], suffix: str) -> View:
        bounds, look, natural = (
            Bounds.around(page.bounds for page in pages),
            self.look,
            _NATURAL[suffix],
        )
        if look.pixels:
            width, height = look.pixels
            scale = min(width / bounds.width, height / bounds.height)
        else:
            longest = max(bounds.width, bounds.height)
            scale = min(natural.scale, natural.longest / longest)
            if look.dpi:
                limit = LARGEST_GIF if suffix == ".gif" else LARGEST_SIDE
                scale *= look.dpi / natural.dpi
                if scale * longest > limit:
                    most = int(look.dpi * limit / (scale * longest))
                    raise TerrainError(f"--dpi: this picture passes {limit} pixels above {most}.")
            width, height = round(bounds.width * scale), round(bounds.height * scale)
        x, y = width / 2 - bounds.centre[0] * scale, height / 2 - bounds.centre[1] * scale
        dpi = look.resolution or (None if suffix == ".svg" else natural.dpi)
        return View(width, height, scale, x, y, look.theme, look.transparent, dpi)


def _reported(pages: Sequence[Scene]) -> Iterator[Scene]:
    for i, page in enumerate(pages):
        report("Drawing frames", i / len(pages))
        yield page
