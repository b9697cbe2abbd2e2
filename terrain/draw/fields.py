"""A field's pixels, for a picture of any size."""

from collections.abc import Iterator

from PIL import Image

from terrain.draw.scene import Bounds, Field, Mark, PixelBox, View
from terrain.progress import report

BAND_PIXELS = 2**21  # as a PNG in base 64, still under the 10 MB that XML readers allow
OVERLAP = 2  # rows, or a reader shows hairlines between the bands


def pixel_box(mark: Mark, view: View) -> PixelBox:
    """A field takes whole pixels, so that none is resampled."""
    left, top, right, bottom = map(round, view.pixels(mark.bounds))
    return left, top, max(right, left + 1), max(bottom, top + 1)


def bands(field: Field, mark: Mark, view: View) -> Iterator[tuple[Bounds, Image.Image]]:
    """For a vector file: the field from the top down, and where each band lies in the scene."""
    left, top, right, bottom = pixel_box(mark, view)
    width, height = right - left, bottom - top
    rows, (x, y, far_x, _) = BAND_PIXELS // width, mark.bounds
    pitch = mark.bounds.height / height
    for start in range(0, height, rows):
        report("Drawing", start / height)
        stop = min(height, start + rows + OVERLAP)
        pixels = field.paint((width, height), (0, start, width, stop))
        pixels[rows:, :, 3:] = 0  # ink that lets the paper through must not be laid twice
        image = Image.fromarray(pixels)
        yield Bounds(x, y + start * pitch, far_x, y + stop * pitch), image
