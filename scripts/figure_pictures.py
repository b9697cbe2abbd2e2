"""Rebuilds the pictures of docs/figures.md by running the commands that the page shows."""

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
PICTURES = DOCS / "images" / "figures"
LARGEST = (1100, 860)


def rebuild() -> None:
    page = (DOCS / "figures.md").read_text(encoding="utf-8")
    PICTURES.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, chdir(scratch):
        copytree(DOCS / "examples", "docs/examples")
        for command in re.findall(r"^terrain (.* -o \S+)$", page, re.MULTILINE):
            if main(shlex.split(command)) == BAD_INPUT:
                sys.exit(f"The page's command failed: terrain {command}")
        for name in re.findall(r"\(images/figures/(\S+)\)", page):
            if name.endswith(".png"):
                shrink(Path(name), PICTURES / name)
            else:
                copyfile(name, PICTURES / name)


def shrink(source: Path, target: Path) -> None:
    with Image.open(source) as picture:
        picture.thumbnail(LARGEST, Image.Resampling.HAMMING)
        picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=1).save(target, optimize=True)


if __name__ == "__main__":
    rebuild()
