"""Binary search: a row of the list for each call, with its low, middle and high."""

from collections.abc import Iterator, Sequence
from functools import partial

from terrain.draw.lettering import fitted
from terrain.draw.scene import Scene
from terrain.draw.theme import Accent
from terrain.figures import listings
from terrain.figures.figure import Figure, Frame
from terrain.figures.listing import Cursor
from terrain.figures.options import Key
from terrain.figures.parts import cell, cell_width
from terrain.figures.settings import Search
from terrain.recursion.binary_search import ABSENT, Call, search
from terrain.wording import listed

MOST_COLUMNS = 24
HEIGHT, PITCH, GAP = 44, 88, 26


def make(settings: Search) -> Figure:
    wanted, items, calls = settings.x, settings.in_, list[Call]()
    index = search(wanted, items, 0, len(items) - 1, calls)
    probes = [call.middle for call in calls if call.middle is not None]
    outcome = f"{wanted} is not in the list" if index == ABSENT else f"{wanted} is at index {index}"
    columns = list(range(len(items)))
    if len(items) > MOST_COLUMNS:
        columns = sorted({i for call in calls for i in call if i is not None} & set(columns))

    rows = partial(_rows, wanted, items, columns, worded=not settings.code)
    last = Cursor(_branch(wanted, items, calls[-1]))

    def film() -> Iterator[Frame]:
        for count, call in enumerate(calls, 1):
            scene = rows(calls[:count])
            caption = f"Call {count}: {_verdict(wanted, items, call)}"
            yield Frame(scene, caption, 1.6, Cursor(_branch(wanted, items, call)))

    return Figure(
        settings,
        {"index": index, "probes": probes, "calls": [call._asdict() for call in calls]},
        f"{outcome}. Indices probed, from 0: {listed(probes) or 'none'}.",
        f"Binary search for {wanted}",
        lambda: Frame(rows(calls), outcome, cursor=last),
        film,
        f"Abridged: {len(columns)} of {len(items):,} values." if len(columns) < len(items) else "",
        listing=listings.SEARCH,
    )


def _branch(wanted: Key, items: Sequence[Key], call: Call) -> str:
    if call.middle is None:
        return "absent"
    if wanted == items[call.middle]:
        return "found"
    return "left" if wanted < items[call.middle] else "right"  # type: ignore[operator]


def _verdict(wanted: Key, items: Sequence[Key], call: Call) -> str:
    if call.middle is None:
        return "low has passed high: absent"
    said = {"found": "{} = {}: found", "left": "{} < {}: go left", "right": "{} > {}: go right"}
    return said[_branch(wanted, items, call)].format(wanted, items[call.middle])


def _rows(
    wanted: Key, items: Sequence[Key], columns: Sequence[int], calls: Sequence[Call], worded: bool
) -> Scene:
    """Beside its code, which says the same, a row goes without words and so is larger."""
    width = cell_width([text for i in columns for text in (items[i], i)], 58)
    xs, gaps, x = {}, [], width / 2
    for i in columns:
        if i and i - 1 not in xs:
            gaps.append(x - width / 2 + GAP / 2 - 2)
            x += GAP
        xs[i], x = x, x + width + 5
    scene, right = Scene(), x - width / 2 + 20
    scene.label("index" if columns else "", (-20, -42), 15, "muted", "end")
    for i, x in xs.items():
        scene.label(str(i), (x, -42), 15, "muted")
    for number, call in enumerate(calls):
        y, (low, middle, high) = number * PITCH, call
        probe: Accent = "green" if middle is not None and items[middle] == wanted else "orange"
        scene.label(f"Call {number + 1}", (-20, y), 18, align="end", bold=True)
        for x in gaps:
            scene.label("…", (x, y - 4), 16, "muted")
        for i, x in xs.items():
            if i == middle:
                cell(scene, str(items[i]), (x, y), width, HEIGHT, probe, solid=True)
            elif low <= i <= high:
                cell(scene, str(items[i]), (x, y), width, HEIGHT, "blue")
            else:
                scene.box((x, y), width, HEIGHT, "panel")
                scene.label(str(items[i]), (x, y), 18, "faint")
            names = [name for name, at in zip(("low", "mid", "high"), call, strict=True) if at == i]
            for line, text in enumerate(filter(None, (", ".join(names[:2]), "".join(names[2:])))):
                at = (x, y + HEIGHT / 2 + 12 + 15 * line)
                scene.label(text, at, fitted(text, 14, width + 4), probe if i == middle else "blue")
        if not worded:
            continue
        bounds = f"low {low}, " + ("" if middle is None else f"mid {middle}, ") + f"high {high}"
        scene.label(_verdict(wanted, items, call), (right, y - 11), 18, align="start")
        scene.label(bounds, (right, y + 13), 15, "muted", "start")
    return scene
