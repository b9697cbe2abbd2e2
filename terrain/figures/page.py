"""Frames under their title and captions. All are laid out alike, so nothing jumps between them."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from terrain.draw.layout import paragraph
from terrain.draw.scene import Bounds, Scene
from terrain.figures.options import FigureOptions, TracedOptions

MARGIN = 32
# A slide or a sheet of paper has this area in units, whatever its shape: 16 by 9 is 1200 by 675.
PAGE_AREA = 900.0**2
TITLE, CAPTION, NOTE = 30, 18, 15  # sizes of text on such a page
HEAD = 92  # the height of a title and a caption of one line each, and the gap under them
NARROWEST_COLUMN, WIDEST_COLUMN = 330, 440  # of text that stands beside the picture
MOST_ENLARGED = 1.7  # a small figure would look childish if it filled the page
PICTURE_SHARE = 0.58  # of the width, with code beside it


class Words(NamedTuple):
    title: str
    captions: Sequence[str]
    note: str


def room(look: FigureOptions) -> tuple[float, float] | None:
    """The width and height that a page leaves for the picture."""
    if look.page_aspect is None:
        return None
    inside = _page(look.page_aspect).grown(-MARGIN)
    share = PICTURE_SHARE if isinstance(look, TracedOptions) and look.code else 1
    return inside.width * share, inside.height - HEAD * look.captions


def room_aspect(look: FigureOptions) -> float | None:
    return space[0] / space[1] if (space := room(look)) else None


def lay_out(scenes: Sequence[Scene], words: Words, look: FigureOptions) -> list[Scene]:
    """A page for each scene. Their bounds are the same, and take in the margins."""
    body = Bounds.around(scene.bounds for scene in scenes)
    if look.page_aspect is None:
        texts = _around(body, words, look.captions)
    else:
        page = _page(look.page_aspect)
        spare = page.width - 4 * MARGIN - body.width / body.height * (page.height - 2 * MARGIN)
        if look.captions and spare >= NARROWEST_COLUMN:
            texts = _beside(body, words, page, min(spare, WIDEST_COLUMN))
        else:
            texts = _above(body, words, page, look.captions)
    for text, scene in zip(texts, scenes, strict=True):
        text.place(scene)
    return texts


def _page(aspect: float) -> Bounds:
    # Past these shapes there would be no room for the words; such a page gets blank ends.
    aspect = min(max(aspect, 0.25), 6)
    return Bounds(0, 0, sqrt(PAGE_AREA * aspect), sqrt(PAGE_AREA / aspect))


def _around(body: Bounds, words: Words, headed: bool) -> list[Scene]:
    """A page just large enough."""
    # Captions grow with a large body, so that they can be read when it is fitted to a slide.
    zoom = max(1, body.width / 1100, body.height / 900)
    width, middle = max(body.width, 640), body.centre[0]
    title = paragraph(words.title, width, 28 * zoom, "ink", bold=True)
    captions = [paragraph(caption, width, 17 * zoom) for caption in words.captions]
    caption_y = body.top - 28 * zoom - max(caption.bounds.bottom for caption in captions)
    footnote = paragraph(words.note, width, 15 * zoom, "orange")
    pages = [Scene() for _ in captions]
    for page, caption in zip(pages, captions, strict=True):
        page.reserve(body)
        if headed:
            page.place(title, middle, caption_y - 22 * zoom - title.bounds.bottom)
            page.place(caption, middle, caption_y)
        if words.note:
            page.place(footnote, middle, body.bottom + 32 * zoom)
    whole = Bounds.around(page.bounds for page in pages)
    for page in pages:
        page.reserve(whole.grown(max(MARGIN, whole.width / 50)))
    return pages


def _above(body: Bounds, words: Words, page: Bounds, headed: bool) -> list[Scene]:
    """The words at the top of the page, and the picture as large as the rest allows."""
    inside = page.grown(-MARGIN)
    title, captions, note = _set(words, inside.width, 1)
    caption_y = title.bounds.bottom + 20
    head = (
        TITLE / 2 + caption_y + max(each.bounds.bottom for each in captions) + 28 if headed else 0
    )
    foot = note.bounds.height + 16 if words.note else 0
    height = max(inside.height - head - foot, inside.height / 4)
    zoom = max(body.width / inside.width, body.height / height, 1 / MOST_ENLARGED)
    title, captions, note = _set(words, inside.width, zoom)
    middle, top = body.centre[0], body.centre[1] - (height / 2 + head) * zoom
    pages = [Scene() for _ in captions]
    for scene, caption in zip(pages, captions, strict=True):
        scene.reserve(_placed(page, zoom, middle - page.width / 2 * zoom, top - MARGIN * zoom))
        if headed:
            scene.place(title, middle, top + TITLE / 2 * zoom)
            scene.place(caption, middle, top + (TITLE / 2 + caption_y) * zoom)
        if words.note:
            scene.place(note, middle, top + (head + height + 24) * zoom)
    return pages


def _beside(body: Bounds, words: Words, page: Bounds, column: float) -> list[Scene]:
    """The picture at the page's full height, and the words in a column to its left."""
    zoom = max(body.height / (page.height - 2 * MARGIN), 1 / MOST_ENLARGED)
    title, captions, note = _set(words, column / 1.2, zoom * 1.2)
    gap = (page.width * zoom - body.width - column * zoom) / 3
    middle, y = body.left - gap - column * zoom / 2, body.centre[1]
    under = y + max(caption.bounds.bottom for caption in captions) + 36 * zoom
    pages = [Scene() for _ in captions]
    for scene, caption in zip(pages, captions, strict=True):
        left = body.right + gap - page.width * zoom
        scene.reserve(_placed(page, zoom, left, y - page.height / 2 * zoom))
        scene.place(title, middle, y - 32 * zoom - title.bounds.bottom)
        scene.place(caption, middle, y)
        if words.note:
            scene.place(note, middle, under)
    return pages


def _set(words: Words, width: float, zoom: float) -> tuple[Scene, list[Scene], Scene]:
    return (
        paragraph(words.title, width * zoom, TITLE * zoom, "ink", bold=True),
        [paragraph(caption, width * zoom, CAPTION * zoom) for caption in words.captions],
        paragraph(words.note, width * zoom, NOTE * zoom, "orange"),
    )


def _placed(page: Bounds, zoom: float, left: float, top: float) -> Bounds:
    return Bounds(left, top, left + page.width * zoom, top + page.height * zoom)
