"""A web set's index.html. It names its tiles by relative paths, so any static server will do."""

import json
from contextlib import suppress
from html import escape
from pathlib import Path

from terrain.jobs.pages import assembled
from terrain.jobs.pyramid import Block
from terrain.jobs.web_map import HEIGHTS, PIXELS
from terrain.request import Request

PAGE = "index.html"
_MARK = b'<meta name="generator" content="terrain tiles">'


def is_our_page(file: Path) -> bool:
    with suppress(OSError):
        return _MARK in file.read_bytes()
    return False


def web_page(request: Request, layers: list[str], blocks: list[Block], edition: str) -> bytes:
    """`edition` changes with the tiles, so that a browser shows none that it kept from before."""
    facts = {
        "blocks": [block._asdict() for block in blocks],
        "pixels": PIXELS,
        "extent": request.recipe.extent,
        "heights": HEIGHTS,
        "edition": edition,
    }
    return assembled(
        "web",
        name=escape(request.name),
        seed=escape(str(request.recipe.seed)),
        layers="".join(f"<option>{name}</option>" for name in (*layers, HEIGHTS)),
        facts=escape(json.dumps(facts)),
    )
