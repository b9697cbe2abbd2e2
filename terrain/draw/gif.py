"""Scenes as a looping GIF. Only what changed from one frame to the next is drawn and stored."""

from collections.abc import Iterable, Iterator
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from terrain.draw.raster import reach, render
from terrain.draw.scene import Bounds, Field, Mark, PixelBox, Scene, View
from terrain.draw.theme import colour_of

_SAMPLES = 3
_UNCHANGED = 255  # the transparent index
_EXACT_COLOURS = 48
_CAPTION_COLOURS = 12  # of those


def gif(frames: Iterable[tuple[Scene, float]], view: View) -> bytes:
    """Each frame is a scene and the seconds for which it shows."""
    size = (view.width, view.height)
    chunks, _ = GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})
    picture, shown = Image.new("RGB", size), np.full(size[::-1], -1, np.int32)
    before: set[Mark] | None = None
    for scene, seconds in frames:
        marks = list(scene.marks())
        now = set(marks)
        windows = [(0, 0, *size)] if before is None else list(_bands(now ^ before, view))
        for window in windows:
            picture.paste(render(marks, view, window, _SAMPLES), window[:2])
        changed = Bounds.around(Bounds(*window) for window in windows or [(0, 0, 1, 1)])
        left, top, right, bottom = map(int, changed)
        pixels = np.asarray(picture.crop(changed).convert("RGBX")).view("<i4")[..., 0] & 0xFFFFFF
        crowded = any(isinstance(mark.shape, Field) for mark in marks)
        kept = _caption_colours(view.theme)[: _CAPTION_COLOURS * crowded]
        patch = _indexed(pixels, pixels != shown[top:bottom, left:right], kept)
        shown[top:bottom, left:right] = pixels
        extras = {} if before is None else {"transparency": _UNCHANGED}
        chunks += GifImagePlugin.getdata(
            patch,
            (left, top),
            duration=round(seconds * 100) * 10,
            disposal=1,
            include_color_table=True,
            **extras,
        )
        before = now
    return b"".join([*chunks, b";"])


def _bands(marks: Iterable[Mark], view: View) -> Iterator[PixelBox]:
    """Windows that cover the marks, one for each run of rows."""
    bands: list[Bounds] = []
    for box in sorted((view.pixels(reach(mark)).grown(2) for mark in marks), key=lambda b: b.top):
        if bands and box.top <= bands[-1].bottom:
            box = Bounds.around((bands.pop(), box))
        bands.append(box)
    for band in bands:
        right, bottom = min(view.width, ceil(band.right)), min(view.height, ceil(band.bottom))
        yield max(0, floor(band.left)), max(0, floor(band.top)), right, bottom


def _caption_colours(theme: str) -> NDArray[np.uint8]:
    """From ink to paper. A field's many colours would crowd them out, and tint the words."""
    ink, muted, paper = (colour_of(tone, theme) for tone in ("ink", "muted", "paper"))
    ramp = [
        *np.linspace(ink, muted, 3, endpoint=False),
        *np.linspace(muted, paper, _CAPTION_COLOURS - 3),
    ]
    return np.array(ramp).round().astype(np.uint8)


def _indexed(
    pixels: NDArray[np.int32], changed: NDArray[np.bool_], kept: NDArray[np.uint8]
) -> Image.Image:
    """Those `kept` and the commonest colours are exact, so that flat areas never flicker."""
    packed, which, counts = np.unique(pixels[changed], return_inverse=True, return_counts=True)
    colours = packed.astype("<i4").view(np.uint8).reshape(-1, 4)[:, :3]
    table = np.zeros((256, 3), np.uint8)
    if len(colours) <= _UNCHANGED:
        table[: len(colours)], index = colours, np.arange(len(colours))
    else:
        blended = _UNCHANGED - _EXACT_COLOURS
        # Text and edges give a few thousand blends, which the quick method serves as well.
        method = Image.Quantize.FASTOCTREE if len(colours) < 4000 else Image.Quantize.MEDIANCUT
        reduced = Image.fromarray(colours[which][None]).quantize(blended, method)
        blends = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)[:blended]
        commonest = np.argsort(-counts, kind="stable")[: _EXACT_COLOURS - len(kept)]
        table[: len(blends)], table[blended:_UNCHANGED] = blends, [*colours[commonest], *kept]
        index = np.empty(len(colours), np.int64)
        index[which] = np.array(reduced)[0]
        for place in range(_UNCHANGED - len(kept), _UNCHANGED):
            error = abs(colours.astype(int) - table[index]).sum(1)
            index[abs(colours.astype(int) - table[place]).sum(1) < error] = place
        index[commonest] = np.arange(blended, _UNCHANGED - len(kept))
    indices = np.full(pixels.shape, _UNCHANGED, np.uint8)
    indices[changed] = index[which]
    patch = Image.fromarray(indices)
    patch.putpalette(table.tobytes())
    return patch
