"""What a recipe's `version` fixes. A stored recipe gives the same heights in any later release."""

from terrain.errors import TerrainError, quoted
from terrain.options.kinds import Whole

# A stored recipe lists these, whether or not its options apply, and a preset may leave them out.
# So they hold for good: to change a default, add a version.
DEFAULTS: dict[int, dict[str, object]] = {
    1: {
        "method": "midpoint",
        "shape": "none",
        "extent": 25600.0,
        "roughness": 0.5,
        "terraces": 0,
        "wrap": False,
        "erode": False,
        "strength": 0.7,
        "valley_size": 0.5,
        "steepness": 45.0,
        "sediment": 0.5,
        "streams": 0.5,
        "lattice": 1025,
    },
}
LATEST_VERSION = max(DEFAULTS)


class Version(Whole):
    def __init__(self) -> None:
        super().__init__(1, LATEST_VERSION)

    def refuse(self, value: object) -> TerrainError:
        return TerrainError(
            f"this release goes up to version {self.high}, and cannot make {quoted(value)}; "
            "a newer release may."
        )
