"""Other grids of samples over a map's world, for work that the map's own size does not suit."""

from dataclasses import replace
from fractions import Fraction

from terrain.errors import TerrainError
from terrain.land.grid import Axis, Grid
from terrain.land.window import Frame
from terrain.region import Region


def pitch(axis: Axis) -> Fraction:
    """From one sample to the next, in sides of the home square."""
    return Fraction(axis.span, axis.steps)


def survey(region: Region, cells: int, zoom: int) -> Region:
    """The first tile of a grid with `cells << zoom` cells along the world's longer side.

    It depends on the world alone, and repeats with it if that wraps. `part_of` reaches the rest.
    """
    _, rows, columns = region.world.outline or Frame()
    width, height = (max(1, cells * side // max(rows, columns)) + 1 for side in (columns, rows))
    recipe = replace(region.recipe, size=(width, height), tile=(zoom, 0, 0), scale=1)
    return Region.of(recipe, region.world)


def part_of(region: Region, rows: range, columns: range) -> Region:
    """Any rectangle of a region's endless grid, counted from the home square's corner."""
    axes = zip(region.grid, (rows, columns), strict=True)
    grid = Grid(*(axis._replace(first=part.start, samples=len(part)) for axis, part in axes))
    return Region(region.recipe, region.world, grid)


def refitted(region: Region, size: tuple[int, int]) -> Region:
    """Exactly the same ground in `size` samples, whose cells need not be square."""
    if size == region.recipe.size:
        return region
    axes = []
    for axis, samples in zip(region.grid, size[::-1], strict=True):
        old, new = axis.samples - 1, samples - 1
        step = pitch(axis) * old / new
        if step.denominator * samples >= 2**63:  # places are worked out in 64 bits
            raise TerrainError(
                "this export cannot resize an oblong tile at so deep a zoom; give a square --size."
            )
        axes.append(Axis(axis.first // old * new, samples, step.numerator, step.denominator))
    return Region(replace(region.recipe, size=size, scale=1), region.world, Grid(*axes))


def proportioned(size: tuple[int, int], cells: int, multiple: int = 1) -> tuple[int, int]:
    """The size nearest to this shape with `cells` cells along its longer side."""
    width, height = (
        max(1, round((side - 1) * cells / (max(size) - 1) / multiple)) * multiple + 1
        for side in size
    )
    return width, height
