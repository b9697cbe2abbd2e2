"""The options that say which further files to write."""

from dataclasses import dataclass

from terrain.settings.kinds import Choice, Many
from terrain.settings.options import option

LAYERS = ("water", "flow", "sediment", "moisture", "temperature", "biome", "render")
EXPORTS = ("npy",)
OUTPUT = "Output"


@dataclass(frozen=True, kw_only=True)
class Outputs:
    layers: tuple[str, ...] = option(
        (), Many(Choice(*LAYERS), 0, 64), f"Further pictures: {', '.join(LAYERS)}", OUTPUT
    )
    export: tuple[str, ...] = option(
        (), Many(Choice(*EXPORTS), 0, 64), f"Further formats: {', '.join(EXPORTS)}", OUTPUT
    )
