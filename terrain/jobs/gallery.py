"""A batch's manifest as one page, which needs no server and no network."""

from html import escape
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from terrain.export.occupant import MANIFEST
from terrain.jobs.pages import assembled
from terrain.wording import counted

GALLERY = "index.html"


def gallery_page(manifest: dict[str, Any]) -> bytes:
    presets = manifest["presets"]
    pictures = [picture for preset in presets for picture in preset["pictures"]]
    made = sum("error" not in picture for picture in pictures)
    failed = sum("error" in each for each in (*presets, *pictures))
    summary = f"{counted(made, 'picture')} from {counted(len(presets), 'preset')}"
    sheets = manifest["contact_sheets"]
    links = [_link(sheet, "Contact sheet") for sheet in sheets[:1]]
    links += [_link(sheet, str(number)) for number, sheet in enumerate(sheets[1:], 2)]
    return assembled(
        "gallery",
        summary=summary + (f', <b class="error">{failed:,} failed</b>' if failed else ""),
        links=" ".join([*links, _link(MANIFEST, "Manifest")]),
        sections="\n".join(map(_section, presets)),
    )


def _section(preset: dict[str, Any]) -> str:
    name, pictures = preset["name"], preset["pictures"]
    heading = f"<header><h2>{escape(name)}</h2><p>{escape(preset['description'])}</p></header>"
    if not pictures:
        failure = _failure(preset["source"], preset["error"])
        return f'<section class="broken">{heading}{failure}</section>'
    cards = "\n".join(_card(name, picture) for picture in pictures)
    return (
        f'<section class="{"single" if len(pictures) == 1 else "series"}">\n{heading}\n'
        f'<div class="cards">\n{cards}\n</div>\n</section>'
    )


def _card(name: str, picture: dict[str, Any]) -> str:
    seed = "" if picture["seed"] is None else f"seed {picture['seed']}"
    # Each flag and its value wrap as one, or a line could end between the two hyphens.
    words = escape(picture["command"]).replace(" --", "</span> <span>--")
    command = (
        f'<div class="command"><code><span>{words}</span></code>'
        '<button type="button" class="copy">Copy</button></div>'
    )
    if "error" in picture:
        failure = _failure(seed or name, picture["error"])
        return f'<article class="card">{failure}<div class="about">{command}</div></article>'
    title = escape(f"{name}, {seed}" if seed else name)
    paths = sorted(picture["files"], key=lambda path: (path != picture["picture"], path.count("/")))
    files = "".join(
        f"<li>{_link(path, str(PurePosixPath(path).relative_to(picture['folder'])))}</li>"
        for path in paths
    )
    notes = "".join(f'<p class="note">{escape(note)}</p>' for note in picture["notes"])
    return (
        f'<article class="card" data-name="{escape(name)}" data-seed="{escape(seed)}">'
        f'<a class="picture" href="{quote(picture["picture"])}">'
        f'<img src="{quote(picture["thumbnail"])}" alt="{title}" loading="lazy">'
        f"{f'<span>{escape(seed)}</span>' if seed else ''}</a>"
        f'<div class="about">{command}<ul class="files">{files}</ul>{notes}</div></article>'
    )


def _failure(what: str, reason: str) -> str:
    return (
        f'<div class="failure"><b class="error">Failed: {escape(what)}</b>'
        f"<p>{escape(reason)}</p></div>"
    )


def _link(path: str, text: str) -> str:
    return f'<a href="{quote(path)}">{escape(text)}</a>'
