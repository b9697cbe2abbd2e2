"""The options of `terrain fractal`. They load no drawing code, so that --help stays quick."""

from dataclasses import dataclass, fields
from typing import Any

from terrain.errors import TerrainError
from terrain.figures.fractals.kinds import (
    ANY_PALETTE,
    Complex,
    Maps,
    Numbers,
    Rule,
    Rules,
    Word,
    Zoom,
)
from terrain.figures.fractals.names import CHAOS, COAST, KNOWN, L_SYSTEM, OWN_CURVE, OWN_MAPS, Known
from terrain.figures.options import FigureOptions
from terrain.options.declare import declared, option, spelling
from terrain.options.kinds import Choice, InputFile, Number, Seed, Switch, Whole
from terrain.options.presets import load_preset

_RULES, _PLANE = "L-systems", "Escape time"
_OF_EVERY_FRACTAL = ("fractal", "palette", "show", *(each.name for each in fields(FigureOptions)))
_SHAPING = ("axiom", "rule", "angle", "draws", "ratio", "maps")


@dataclass(frozen=True)
class Fractal(FigureOptions):
    """The classic fractals, or your own. With no name, a sheet of them all."""

    fractal: str | None = option(None, Choice(*KNOWN), "Which one", place="argument")
    depth: int | None = option(
        None, Whole(0, 100), "Levels; each fractal has its default and limit"
    )
    show: str = option("last", Choice("last", "steps"), "The last step, or its construction")
    palette: str | InputFile | None = option(
        None, ANY_PALETTE, "ember, forest, frond, glacier, lagoon, spectrum, or any map's palette"
    )
    colour_by: str | None = option(
        None, Choice("position", "depth", "density", "none"), "What picks a colour"
    )
    weight: float | None = option(None, Number(0.05, 20), "Lines this many times as thick")
    angle: tuple[float, ...] | None = option(
        None, Numbers(-360, 360), "Degrees of a turn; a tree takes left,right"
    )
    ratio: tuple[float, ...] | None = option(
        None, Numbers(0.05, 1), "The size of a branch or a circle, against the one before"
    )
    seed: int | str | None = option(None, Seed(), "For random rules, the chaos game and the coast")
    roughness: float | None = option(None, Number(0, 1), "Of the coast, as in terrain gen")
    axiom: str | None = option(None, Word(), "The first word", _RULES)
    rule: tuple[Rule, ...] | None = option(
        None, Rules(), "Repeat it for more; several for one symbol are picked at random", _RULES
    )
    draws: str | None = option(
        None, Word(), "The letters that draw a step; FG if not given", _RULES
    )
    heading: float | None = option(
        None, Number(-360, 360), "Degrees at the start; 90 is up", _RULES
    )
    align: bool | None = option(None, Switch(), "Keep the ends in place at every depth", _RULES)
    style: str | None = option(
        None,
        Choice("outline", "rounded", "filled", "nested"),
        "Of a curve; only a closed one is filled or nested",
        _RULES,
    )
    maps: tuple[tuple[float, ...], ...] | None = option(None, Maps(), "Affine maps", place="preset")
    centre: complex | None = option(None, Complex(), "The middle of the picture", _PLANE)
    zoom: float | None = option(None, Zoom(), "How many times closer than the whole", _PLANE)
    constant: complex | None = option(None, Complex(), "Julia's c", _PLANE)
    iterations: int | None = option(
        None, Whole(1, 10**6), "By default, enough for the view", _PLANE
    )
    degree: int | None = option(None, Whole(2, 12), "Newton's method solves z^degree = 1", _PLANE)

    @property
    def known(self) -> Known | None:
        """What is drawn, or None for the sheet."""
        if self.fractal:
            return KNOWN[self.fractal]
        return OWN_MAPS if self.maps else OWN_CURVE if self.axiom or self.rule else None

    @property
    def file_stem(self) -> str | None:
        return self.fractal and f"fractal-{self.fractal}"

    @property
    def page_aspect(self) -> float | None:
        return self.pixels[0] / self.pixels[1] if self.pixels else None

    @property
    def takes_seed(self) -> bool:
        family = self.known and self.known.family
        if family == L_SYSTEM:
            symbols = [rule.symbol for rule in self.rule or self.built_in().get("rule", ())]
            return len(set(symbols)) < len(symbols)
        # With enough points, every game gives the same picture.
        return family == COAST or (family == CHAOS and self.depth is not None)

    def built_in(self) -> dict[str, Any]:
        """The values of the preset that defines the named fractal."""
        if not self.known or not self.known.preset:
            return {}
        options = declared(Fractal)
        values = load_preset(self.known.preset).sources[-1].values
        return {options[key].field: options[key].kind.parse(each) for key, each in values.items()}

    def changed(self, names: tuple[str, ...] = _SHAPING) -> bool:
        """Whether any of these options makes it differ from the fractal that is built in."""
        usual = self.built_in()
        return any(getattr(self, name) not in (None, usual.get(name)) for name in names)

    def check(self) -> None:
        known = self.known
        taken = (*_OF_EVERY_FRACTAL, *(known.takes.split() if known else ["seed"]))
        for name in (each.name for each in fields(self) if each.name not in taken):
            if getattr(self, name) is None:
                continue
            if known is None:
                raise TerrainError(f"--{spelling(name)} needs a fractal's name, or an --axiom.")
            hint = "use --iterations" if name == "depth" else "leave it out"
            subject = self.fractal or ("maps" if self.maps else "an L-system")
            raise TerrainError(f"--{spelling(name)} does nothing for {subject}; {hint}.")
        if known is None and self.show == "steps":
            raise TerrainError("--show steps needs a fractal's name, or an --axiom.")
        if known is OWN_CURVE and not (self.axiom and self.rule):
            raise TerrainError('an L-system needs both, as in: --axiom F --rule "F=F+F-F".')
        if known and known.family == L_SYSTEM and not self.takes_seed:
            self.refuse_given("without a choice of rules for some symbol", "seed")
        if known and self.colour_by == ("depth" if known.family == CHAOS else "density"):
            allowed = "density" if known.family == CHAOS else "depth"
            raise TerrainError(f"--colour-by: here give position, {allowed} or none.")
        if known and self.fractal != "tree" and len(self.angle or ()) > 1:
            raise TerrainError("--angle: only the tree takes two; give one.")
