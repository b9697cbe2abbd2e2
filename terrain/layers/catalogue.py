"""Finds a layer by name, and imports its module only then."""

from importlib import import_module

from terrain.layers.layer import Layer
from terrain.options.kinds import Choice

# The layer `a-b` is the constant `A_B` of its module.
MODULES = {
    "map": "picture",
    "height": "picture",
    "normal": "surface",
    "normal-dx": "surface",
    "slope": "surface",
    "albedo": "picture",
    "ao": "occlusion",
    "splat": "splat",
    "water": "water",
    "flow": "water",
    "sediment": "water",
    "moisture": "climate",
    "temperature": "climate",
    "biome": "climate",
    "road": "roads",
    "render": "render",
}


def find_layer(name: str) -> Layer:
    name = Choice(*MODULES).parse(name)
    module = import_module(f"terrain.layers.{MODULES[name]}")
    layer: Layer = getattr(module, name.upper().replace("-", "_"))
    return layer
