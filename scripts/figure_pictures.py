"""Rebuilds the pictures of docs/figures.md and fractals.md by running the commands they show."""

import re
import shlex
import sys
from contextlib import chdir
from pathlib import Path
from shutil import copyfile, copytree
from tempfile import TemporaryDirectory

from PIL import Image

from terrain.cli.app import BAD_INPUT, main

DOCS = Path(__file__).resolve().parent.parent / "docs"
LARGEST, LARGEST_SMOOTH = (1100, 860), (1600, 1000)


def rebuild() -> None:
    for topic in ("figures", "fractals"):
        page = (DOCS / f"{topic}.md").read_text(encoding="utf-8")
        blocks = "".join(re.findall(r"^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
        with TemporaryDirectory() as scratch, chdir(scratch):
            copytree(DOCS / "examples", "docs/examples")
            for command in re.findall(r"^terrain (.*)$", blocks, re.MULTILINE):
                if main(shlex.split(command)) == BAD_INPUT:
                    sys.exit(f"The page's command failed: terrain {command}")
            for name in re.findall(rf"\(images/{topic}/(\S+)\)", page):
                publish(Path(name), DOCS / "images" / topic / name)


def publish(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.suffix == ".gif":
        copyfile(source, target)
        return
    with Image.open(source.with_suffix(".png")) as picture:
        if target.suffix == ".webp":  # for smooth colours, which 256 would not hold
            picture.thumbnail(LARGEST_SMOOTH, Image.Resampling.LANCZOS)
            picture.save(target, quality=86, method=6)
        else:
            picture.thumbnail(LARGEST, Image.Resampling.HAMMING)
            picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=1).save(target, optimize=True)


if __name__ == "__main__":
    rebuild()
