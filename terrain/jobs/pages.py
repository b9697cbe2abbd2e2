"""Puts a page together as one file, from its parts in `page/`."""

from pathlib import Path
from string import Template

_PARTS = Path(__file__).parent / "page"


def assembled(page: str, /, **markup: str) -> bytes:
    style, script, frame = (
        (_PARTS / f"{page}.{part}").read_text("utf-8") for part in ("css", "js", "html")
    )
    text = Template(frame).substitute(markup, style=style, script=script)
    return text.encode(errors="replace")  # a file's name need not be Unicode
