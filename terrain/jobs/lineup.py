"""Plans a batch: the pictures of each preset, each with its folder and its command."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

from terrain.applicability import check_result
from terrain.errors import TerrainError
from terrain.figures.catalogue import figure_settings
from terrain.formats.atomic import safe_name, seed_folder
from terrain.jobs.pictures import BatchItem, Drawing
from terrain.jobs.presets import Found, description
from terrain.options.command import command_line
from terrain.options.declare import Source, declared, settle, spelling
from terrain.options.presets import TERRAIN_KIND, Preset
from terrain.recipe import Recipe
from terrain.request import make_request

MOST_PICTURES = 10_000
USUAL_SEED = 42  # not one picked at random, or no run could carry on from the last
Seeds = Sequence[int | str] | None


class Series(NamedTuple):
    """One preset's pictures, or the fault that leaves it with none."""

    name: str
    reference: str
    folder: str  # `owners.py` moves it if another preset has this one
    description: str = ""
    pictures: tuple[BatchItem, ...] = ()
    fault: str = ""

    def moved(self, folder: str) -> "Series":
        pictures = (each._replace(folder=_place(folder, each.seed)) for each in self.pictures)
        return self._replace(folder=folder, pictures=tuple(pictures))


def line_up(found: list[Found], seeds: Seeds, flags: Source) -> list[Series]:
    _given(flags)  # a bad flag is the command's fault, not each preset's
    if (most := len(found) * len(seeds or [USUAL_SEED])) > MOST_PICTURES:
        raise TerrainError(
            f"that is {most:,} pictures; the limit for one batch is {MOST_PICTURES:,}."
        )
    lineup = []
    for each in found:
        series = Series(each.name, each.reference, safe_name(each.name), fault=each.fault)
        if preset := each.preset:
            try:
                pictures = tuple(_pictures(preset, series, seeds, flags))
                series = series._replace(description=description(preset), pictures=pictures)
            except TerrainError as error:
                series = series._replace(fault=str(error))
        lineup.append(series)
    if all(series.fault.startswith("--") for series in lineup):  # flags that suit no preset
        raise TerrainError(lineup[0].fault)
    if not any(series.fault for series in lineup):
        _refuse_idle_options([p for series in lineup for p in series.pictures], seeds, flags)
    return lineup


def _pictures(preset: Preset, series: Series, seeds: Seeds, flags: Source) -> Iterator[BatchItem]:
    if preset.kind == TERRAIN_KIND:
        request = make_request(preset, flags)
        shown = _given(flags)
        for seed in seeds or [USUAL_SEED if request.seed_was_picked else request.recipe.seed]:
            seeded = replace(request, recipe=replace(request.recipe, seed=seed))
            yield _picture(series, seeded, seed, shown)
        return

    flags = replace(flags, values={"size": flags.values["size"]} if "size" in flags.values else {})
    settings: Any = settle(figure_settings(preset.kind), *preset.sources, flags)
    drawing = Drawing(preset.kind, settings, preset.name, preset.paths)
    if not settings.takes_seed:
        yield _picture(series, drawing, None, _given(flags))
        return
    for seed in seeds or [USUAL_SEED if settings.seed is None else settings.seed]:
        seeded_drawing = drawing._replace(settings=replace(settings, seed=seed))
        yield _picture(series, seeded_drawing, seed, _given(flags))


class _Given(NamedTuple):
    """The flags of the batch, as `command_line` needs them to write those and no others."""

    recipe: Recipe
    base: SimpleNamespace


def _given(flags: Source) -> _Given:
    recipe = settle(Recipe, Source({"size": 2}), flags)  # the least size suits any --scale
    fields = (declared(Recipe)[spelling(key)].field for key in flags.values)
    return _Given(recipe, SimpleNamespace(**vars(recipe) | dict.fromkeys(fields)))


def _picture(series: Series, subject: Any, seed: Any, given: _Given) -> BatchItem:
    command = command_line(("gen", series.reference), replace(given.recipe, seed=seed), given.base)
    return BatchItem(subject, _place(series.folder, seed), seed, command)


def _place(folder: str, seed: int | str | None) -> str:
    return folder if seed is None else f"{folder}/{seed_folder(seed)}"


def _refuse_idle_options(pictures: list[BatchItem], seeds: Seeds, flags: Source) -> None:
    if seeds and all(picture.seed is None for picture in pictures):
        raise TerrainError("--seeds does nothing here: no seed changes these figures.")
    if all(isinstance(picture.subject, Drawing) for picture in pictures):
        check_result("figures", flags)
