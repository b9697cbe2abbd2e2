"""Which edits can change a part of the world."""

import math
from collections.abc import Callable

import numpy as np

from terrain.land.edits.frame import Frame, first_window, in_order
from terrain.land.quadtree.window import Window
from terrain.recipe.edits.edit import Box, Edit
from terrain.recipe.edits.fitting import Fitting
from terrain.recipe.edits.painting import Paint
from terrain.recipe.ground import Ground

EVERYWHERE = -math.inf, -math.inf, math.inf, math.inf
FITTING_ORDER = "flatten", "town", "road"


class Influence:
    """An edit changes its own box, and that of each later edit that stands on ground in it."""

    def __init__(
        self, ground: Ground, frame: Frame, fitting_reach: Callable[[Fitting], Box], *, drains: bool
    ) -> None:
        """If the map `drains`, it shows where water runs over the whole home square."""
        self._ground, self._frame, given = ground, frame, ground.edit or ()
        shaping = in_order(edit for edit in given if edit.shaping_part)
        fitting = sorted(ground.fitting_edits, key=lambda edit: FITTING_ORDER.index(edit.kind))
        self._edits = [*shaping, *fitting, *ground.painting_edits]
        self._shaping, self._standing = len(shaping), len(shaping) + len(fitting)

        is_solved_whole = ground.landscape is None and (ground.erode or ground.has_rivers or drains)
        is_planned_whole = bool(ground.towns) or ground.wrap
        boxes = [
            *(
                EVERYWHERE if is_solved_whole or is_planned_whole else self._shaped(e)
                for e in shaping
            ),
            *(EVERYWHERE if is_planned_whole else fitting_reach(edit) for edit in fitting),
            *(EVERYWHERE if ground.wrap else self._painted(e) for e in ground.painting_edits),
        ]
        self._boxes = np.array(boxes, float).reshape(-1, 4)
        self._beneath: dict[int, set[int]] = {}

    def on(self, box: Box) -> list[Edit]:
        """In the order in which they are laid."""
        found = self._meeting(box, len(self._edits))
        pending = list(found)
        while pending:
            new = self._under(pending.pop()) - found
            found |= new
            pending += new
        return [self._edits[number] for number in sorted(found)]

    def _under(self, number: int) -> set[int]:
        if number >= self._standing:  # paint reads no heights
            return set()
        if number not in self._beneath:
            # A landscape takes its large edits before its small ones, whatever their order.
            is_mixed = self._ground.landscape is not None and number < self._shaping
            before = self._shaping if is_mixed else number
            self._beneath[number] = self._meeting(self._boxes[number].tolist(), before)
        return self._beneath[number]

    def _meeting(self, box: Box, before: int) -> set[int]:
        boxes = self._boxes[:before]
        meets = (boxes[:, :2] <= box[2:]).all(axis=1) & (boxes[:, 2:] >= box[:2]).all(axis=1)
        return set(np.flatnonzero(meets).tolist())

    def _shaped(self, edit: Edit) -> Box:
        if self._ground.landscape is None:
            return self._box(self._frame.own_window(edit))
        from terrain.land.erosion.local import levels, network, streams
        from terrain.land.erosion.local.geology import Geology

        geology = Geology(self._ground, self._frame.home)
        point = Window(geology.first + 1, 0, 0, 1, 1)
        # Each finer level reads half as far as the last, so together they read twice the first.
        finer = levels.parent_of(geology, point).rows
        window = first_window(self._frame, geology.first, edit)
        return self._box(window.grown(streams.MARGIN + network.LINK_REACH + finer))

    def _painted(self, edit: Paint) -> Box:
        if edit.mask is None:
            return self._box(self._frame.own_window(edit))
        from terrain.land.edits.cover import cover_window

        return self._box(cover_window(self._frame, edit))

    def _box(self, window: Window) -> Box:
        level, top, left, rows, columns = window
        down, across = self._frame.down / 2**level, self._frame.across / 2**level
        return left * across, top * down, (left + columns) * across, (top + rows) * down
