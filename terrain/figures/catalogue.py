"""Every figure by the name of its command, which is also its `kind` in a preset."""

from importlib import import_module
from typing import TYPE_CHECKING

from terrain.errors import TerrainError, quoted, suggest
from terrain.figures import settings as declared
from terrain.figures.fractals.settings import Fractal
from terrain.figures.options import FigureOptions

if TYPE_CHECKING:
    from terrain.figures.figure import Figure

_SETTINGS: dict[str, type[FigureOptions]] = {
    "fractal": Fractal,
    "sierpinski": declared.Sierpinski,
    "path": declared.MagicPath,
    "queens": declared.Queens,
    "hanoi": declared.Hanoi,
    "fibonacci": declared.Fibonacci,
    "factorial": declared.Factorial,
    "meal": declared.Meal,
    "search": declared.Search,
    "bisect": declared.Bisect,
    "palindrome": declared.Palindrome,
    "parse": declared.Parse,
    "inorder": declared.Inorder,
    "linked-list": declared.LinkedList,
    "quadtree": declared.Quadtree,
}
FIGURE_KINDS = tuple(_SETTINGS)


def figure_settings(kind: str) -> type[FigureOptions]:
    if kind not in _SETTINGS:
        raise TerrainError(f"{quoted(kind)} is not a kind of figure. {suggest(kind, FIGURE_KINDS)}")
    return _SETTINGS[kind]


def make_figure(kind: str, settings: FigureOptions) -> "Figure":
    """Run the algorithm. The same settings give the same figure, even with no seed in them."""
    if not isinstance(settings, figure_settings(kind)):
        raise TypeError(f"{type(settings).__name__} is not the settings of {kind}")
    figure: Figure = import_module(f"terrain.figures.{kind.replace('-', '_')}").make(settings)
    return figure
