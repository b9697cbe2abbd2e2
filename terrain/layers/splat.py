"""Splat weights: how much of each of up to four materials covers each sample."""

from typing import Any

import numpy as np

from terrain.arrays import Floats
from terrain.draw.relief import Pixels
from terrain.land.curves import smoothstep
from terrain.layers.layer import Layer
from terrain.layers.surface import height_shares, slope_degrees
from terrain.layers.water import DRY, water_kinds
from terrain.recipe.splat import CHANNELS, DEFAULT_SPLAT, SplatRule
from terrain.region import Region

WIDEST_SLOPE_BLEND = 32  # degrees
WIDEST_HEIGHT_BLEND = 0.24  # as a share of the peak
ROAD_MATERIALS = ("road", "dirt", "gravel", "sand", "rock")  # roads take the first that there is


def materials(region: Region) -> list[str]:
    """Their names, in the order of the channels."""
    return [rule.name for rule in region.recipe.splat or DEFAULT_SPLAT]


def splat_weights(region: Region) -> Pixels:
    """Red, green, blue and alpha, which sum to exactly 255."""
    rules = region.recipe.splat or DEFAULT_SPLAT
    heights, slopes = height_shares(region, region.heights()), slope_degrees(region)
    wet = (water_kinds(region) != DRY).astype(np.float32)
    # Each total is what shows of one material and all those below it.
    totals = np.full((*region.shape, CHANNELS), 255, np.float32)
    has_roads = region.world.plan is not None
    for channel in range(len(rules) - 1, 0, -1):
        cover = _cover(rules[channel], heights, slopes, wet)
        if has_roads and rules[channel].name == ROAD_MATERIALS[0]:
            cover[:] = 0
        totals[..., channel - 1] = totals[..., channel] * (1 - cover)
    if has_roads:
        _pave(totals, region)
    return weights_from(np.rint(totals).astype(np.uint8))


def _pave(totals: Floats, region: Region) -> None:
    from terrain.layers.roads import road_cover

    names = materials(region)
    channel = next((names.index(each) for each in ROAD_MATERIALS if each in names), len(names) - 1)
    paved = np.float32(255) * (np.arange(CHANNELS) >= channel)
    totals += (paved - totals) * road_cover(region, bridges=False)[..., None]


def weights_from(totals: Pixels) -> Pixels:
    """Rounding running totals, and not the weights themselves, is what keeps the sum."""
    return np.diff(totals, axis=-1, prepend=np.uint8(0))


def _cover(rule: SplatRule, heights: Floats, slopes: Floats, wet: Floats) -> Floats:
    cover: Floats = np.ones_like(heights)
    for inward, height, slope, open_slope in zip(
        (1, -1), rule.height, rule.slope, (0, 90), strict=True
    ):
        if height != -inward:  # a range that reaches the end of the scale is open there
            # Near the shore a few metres are a whole beach, so the blend narrows.
            width = min(WIDEST_HEIGHT_BLEND, 4 * abs(height))
            cover *= _past(inward * (heights - height), rule.blend * width)
        if slope != open_slope:
            width = min(WIDEST_SLOPE_BLEND, 2 * slope)
            cover *= _past(inward * (slopes - slope), rule.blend * width)
    if rule.water == "always":
        return np.maximum(cover, wet)
    return cover if rule.water == "any" else cover * (wet if rule.water == "only" else 1 - wet)


def _past(distance: Floats, width: float) -> Floats:
    return smoothstep(distance / max(width, 1e-12) + 0.5)


def _describe(region: Region) -> dict[str, Any]:
    return {"channels": materials(region)}


SPLAT = Layer(splat_weights, describe=_describe)
