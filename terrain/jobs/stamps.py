"""Stamps each tile with the edits that reach it, so that a changed edit redoes only those."""

from dataclasses import replace
from functools import cached_property

from terrain.features.scatter import spacing_of
from terrain.jobs.ledger import fingerprint
from terrain.jobs.pyramid import Tile
from terrain.jobs.tile import TileSet
from terrain.land.edits.frame import Frame
from terrain.land.edits.influence import Influence
from terrain.layers import occlusion
from terrain.layers.catalogue import find_layer
from terrain.pipeline import world_of
from terrain.recipe.edits.edit import Box, Edit
from terrain.recipe.edits.fitting import Fitting
from terrain.region import HOME_TILE

MARGIN_SAMPLES = 12  # that layers and exports read beyond a tile
HORIZON = 3 * occlusion.REACH / occlusion.COARSEST_CELLS  # extents, with its surveys' own margins


class Stamps:
    def __init__(self, tiles: TileSet) -> None:
        self._tiles, self._known = tiles, dict[tuple[Edit, ...], str]()

    def of(self, tile: Tile) -> str:
        """Empty for a tile that is as it would be with no edit at all."""
        recipe = self._tiles.recipe
        if not recipe.edit:
            return ""
        edits = tuple(self._influence.on(self._box(tile)))
        if not edits and self._scales is None:
            return ""
        if edits not in self._known:
            self._known[edits] = fingerprint(replace(recipe, edit=edits), self._scales)
        return self._known[edits]

    @cached_property
    def _influence(self) -> Influence:
        world = self._tiles.world

        def fitting_reach(edit: Fitting) -> Box:
            assert world.plan is not None
            return world.plan.reach(edit)

        frame = Frame.of(world.ground, world.outline, world.surface.home)
        return Influence(world.ground, frame, fitting_reach, drains="flow" in self._tiles.layers)

    @cached_property
    def _scales(self) -> list[object] | None:
        """The ranges that all tiles' files share, if an edit has widened one."""
        tiles = self._tiles
        if tiles.recipe.landscape is None and (tiles.recipe.erode or tiles.recipe.has_rivers):
            return None  # where any shaping edit reaches every tile
        bare = replace(tiles.recipe, edit=None)
        own, usual = _scales(tiles), _scales(TileSet(bare, world_of(bare), tiles.web))
        return None if own == usual else own

    def _box(self, tile: Tile) -> Box:
        region, recipe = self._tiles.region(tile), self._tiles.recipe
        margin = MARGIN_SAMPLES * region.spacing + HORIZON * recipe.extent * ("ao" in recipe.layers)
        if recipe.export:  # props and Tiled's tiles are chosen on grids of their own
            margin += MARGIN_SAMPLES * spacing_of(recipe)
        frame = Frame.of(recipe, region.world.outline, region.world.surface.home)
        north, south = region.grid.rows.positions(0)[[0, -1]] * frame.down
        west, east = region.grid.columns.positions(0)[[0, -1]] * frame.across
        return west - margin, north - margin, east + margin, south + margin


def _scales(tiles: TileSet) -> list[object]:
    home = tiles.region(HOME_TILE)
    described = [find_layer(name).describe(home) for name in tiles.recipe.layers]
    return [home.height_range, described, bool(tiles.recipe.export) and tiles.world.has_rivers]
