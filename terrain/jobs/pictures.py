"""One picture of a batch, and how a worker makes its files and its thumbnail."""

import io
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from terrain.export.save import save
from terrain.figures.catalogue import make_figure
from terrain.figures.options import FigureOptions
from terrain.formats.atomic import safe_name
from terrain.jobs.ledger import fingerprint
from terrain.jobs.run import Made, scratch_folder
from terrain.layers.catalogue import find_layer
from terrain.options.declare import input_paths
from terrain.pipeline import region_of
from terrain.region import proportioned
from terrain.request import Request

THUMBNAILS = "thumbnails"
THUMBNAIL_SIDE = 513
LARGEST_REDUCED = 1025  # a larger map's thumbnail is drawn from a smaller map of the same world


class Drawing(NamedTuple):
    """For a figure, what a Request is for a terrain."""

    kind: str
    settings: FigureOptions
    name: str
    preset_paths: tuple[Path, ...]

    @property
    def inputs(self) -> list[Path]:
        return [*self.preset_paths, *input_paths(self.settings)]


class BatchItem(NamedTuple):
    subject: Request | Drawing
    folder: str
    seed: int | str | None  # None for a figure that takes none
    command: str

    @property
    def path(self) -> str:
        is_map = isinstance(self.subject, Request)
        return f"{self.folder}/{'map' if is_map else safe_name(self.subject.name)}.png"

    @property
    def thumbnail(self) -> str:
        return f"{THUMBNAILS}/{self.folder}.jpg"

    @property
    def fingerprint(self) -> str:
        subject = self.subject
        if isinstance(subject, Request):
            return fingerprint(subject.recipe, subject.name)
        return fingerprint(subject.settings, subject.name, subject.kind)


def make_picture(_shared: None, picture: BatchItem) -> Made:
    subject = picture.subject
    made, image = _map(subject) if isinstance(subject, Request) else _figure(subject)
    placed = {f"{picture.folder}/{name}": data for name, data in made.files.items()}
    return made._replace(files={**placed, picture.thumbnail: _thumbnail(image)})


def _map(request: Request) -> tuple[Made, Image.Image]:
    region, size = region_of(request.recipe), request.recipe.size
    with scratch_folder() as scratch:
        names, notes = save(request, scratch, region)
        files = {name: (scratch / name).read_bytes() for name in names}
    if max(size) > LARGEST_REDUCED:
        region = region.resized(proportioned(size, LARGEST_REDUCED - 1))
    return Made(files, notes), Image.fromarray(find_layer("map").of(region))


def _figure(drawing: Drawing) -> tuple[Made, Image.Image]:
    figure = make_figure(drawing.kind, drawing.settings)
    endings = {".png": figure.encode(".png"), **figure.companions(".png")}
    files = {safe_name(drawing.name) + ending: data for ending, data in endings.items()}
    notes = [figure.summary] if figure.status else []
    return Made(files, notes), figure.thumbnail(THUMBNAIL_SIDE)


def _thumbnail(image: Image.Image) -> bytes:
    image = image.convert("RGB")
    if (times := THUMBNAIL_SIDE // max(image.size)) > 2:  # few samples stay crisp squares
        image = image.resize((image.width * times, image.height * times), Image.Resampling.NEAREST)
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
    stream = io.BytesIO()
    image.save(stream, "JPEG", quality=88, subsampling=0)
    return stream.getvalue()
