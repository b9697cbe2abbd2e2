"""`terrain fractal`: one fractal's construction as a still, a sheet of steps, slides or a film."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from terrain.draw.layout import sheet
from terrain.draw.lettering import fitted
from terrain.draw.scene import Bounds, Scene
from terrain.figures.figure import Figure, Frame
from terrain.figures.fractals.construction import Construction, Step, centred, seed_of
from terrain.figures.fractals.names import ESCAPE, KNOWN, L_SYSTEM, OWN_CURVE, OWN_MAPS
from terrain.figures.fractals.settings import Fractal
from terrain.figures.page import room, room_aspect
from terrain.progress import report
from terrain.wording import shortened

USUAL_ROOM, FILM_ROOM, PANEL = (1000.0, 800.0), (520.0, 420.0), (280.0, 250.0)
MOST_PANELS = 16
SHEET_ASPECT, STEPS_ASPECT = 1.15, 1.6


def make(settings: Fractal) -> Figure:
    known = settings.known
    if known is None:
        return _sheet_of_all(settings)
    built = construct(settings)
    last, space = built.steps[-1], room(settings) or USUAL_ROOM
    bleeds = known.family == ESCAPE and not settings.captions and settings.show == "last"
    if bleeds and (aspect := settings.page_aspect):
        space = (space[1] * aspect, space[1])
    if settings.changed(("axiom", "rule", "maps")):
        known = OWN_CURVE if known.family == L_SYSTEM else OWN_MAPS
    dimension = None if settings.changed() else known.dimension
    whole = built.whole(space) if built.whole else None
    usual = _said(last) + (f"; dimension {dimension:.4g}" if dimension else "")
    caption = (whole and whole.caption) or usual
    shown = [*built.steps[:-1][: MOST_PANELS - 1], last] if settings.show == "steps" else []

    def still() -> Frame:
        if not shown:
            return Frame(whole.scene if whole else last.draw(space), caption)
        panels = _labelled([(step.draw(PANEL), step.heading, step.detail) for step in shown])
        return Frame(sheet(panels, 30, aspect=room_aspect(settings) or STEPS_ASPECT), built.rule)

    def steps() -> Iterator[Frame]:
        for i, step in enumerate(built.steps):
            yield Frame(
                built.slide(i, space) if built.slide else step.draw(space), _said(step), 0.9
            )

    def film() -> Iterator[Frame]:
        if built.film and not shown:
            return iter(built.film(space if settings.pixels else FILM_ROOM))
        return steps()

    seeded = {"seed": seed_of(settings)} if settings.takes_seed else {}
    summary = f"{known.title}. {caption}."
    summary += f" Seed {shortened(seed_of(settings), 40)}." if seeded else ""
    return Figure(
        settings,
        {"fractal": settings.fractal, "dimension": dimension, **built.result, **seeded},
        summary,
        known.title,
        still,
        film,
        f"Abridged: {len(shown)} of {len(built.steps)} steps."
        if 0 < len(shown) < len(built.steps)
        else "",
        note_fits_film=False,
        steps=steps,
        bleeds=bleeds,
    )


def construct(settings: Fractal) -> Construction:
    """The family's work, on the built-in definition under whatever the user has set."""
    assert settings.known
    usual = settings.built_in()
    if settings.changed(("axiom", "rule")):  # what suited the old rules may not suit the new
        usual.pop("depth", None)
    reshaped = settings.changed(("axiom", "rule", "angle"))
    if reshaped and usual.pop("style", None) == "nested":  # it may no longer close
        del usual["colour_by"]
    unset = {key: value for key, value in usual.items() if getattr(settings, key) is None}
    family = import_module(f"terrain.figures.fractals.{settings.known.family}")
    built: Construction = family.construct(replace(settings, **unset))
    return built


def _said(step: Step) -> str:
    return f"{step.heading}: {step.detail}" if step.detail else step.heading


def _labelled(panels: list[tuple[Scene, str, str]]) -> list[Scene]:
    cell = Bounds.around(scene.bounds for scene, _, _ in panels)
    for scene, heading, detail in panels:
        scene.label(heading, (0, cell.bottom + 26), fitted(heading, 20, PANEL[0], True), bold=True)
        scene.label(detail, (0, cell.bottom + 52), fitted(detail, 17, PANEL[0]), "muted")
    return [scene for scene, _, _ in panels]


def _sheet_of_all(settings: Fractal) -> Figure:
    def member(name: str) -> Fractal:
        plain = Fractal(fractal=name, theme=settings.theme, palette=settings.palette)
        return replace(plain, seed=settings.seed) if plain.takes_seed else plain

    def panels() -> Iterator[tuple[Scene, str, str]]:
        for i, (name, known) in enumerate(KNOWN.items()):
            report("Building the fractals", i / len(KNOWN))
            built = construct(member(name))
            if known.on_sheet is None and built.whole:
                scene = built.whole(PANEL).scene
            else:
                scene = built.steps[known.on_sheet or -1].draw(PANEL)
            scene.reserve(centred(*PANEL))
            yield scene, known.title, name

    def still() -> Frame:
        scene = sheet(_labelled(list(panels())), 36, aspect=room_aspect(settings) or SHEET_ASPECT)
        return Frame(scene, "Each is a simple rule, applied to its own result")

    summary = f"{len(KNOWN)} fractals: {', '.join(KNOWN)}."
    return Figure(settings, {"fractals": list(KNOWN)}, summary, "Fractals", still)
