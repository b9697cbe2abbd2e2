"""Ground and water in plain glTF materials.

glTF cannot blend textures. So each triangle takes the pattern of its strongest material, in grey,
and the vertices carry the blended colour, which runs on unbroken from one pattern to the next.
"""

import numpy as np

from terrain.formats.models import Material, Part, unit
from terrain.formats.png import png_bytes
from terrain.land.quadtree.grid import linear_weights, stretched
from terrain.region import Region
from terrain.scenery.colours import Array, linear, shown
from terrain.scenery.cover import UNTINTED, Cover, canopy_colour, ground_cover
from terrain.scenery.habitat import patches
from terrain.scenery.lattice import at_any_corner, triangulated
from terrain.scenery.materials import MATERIALS, Textures, materials_of
from terrain.scenery.props.mesh import EAST, SOUTH, UP
from terrain.scenery.site import Site, at_most
from terrain.scenery.water import water_colours

UNSEEN_DEPTH = 8  # metres of sea through which nothing shows
DARKEST_PATTERN = 0.45  # linear; vertex colours can only darken it
WARP = 0.5  # repeats by which the textures wander, so that they do not line up
SEA_CELLS, HORIZON = 256, 10_000  # the second in metres beyond the surroundings
# The ways from which a texture is projected: towards the viewer, and to the viewer's right.
VIEWS = np.array([(UP, EAST), (SOUTH, EAST), (EAST, -SOUTH), (-SOUTH, -EAST), (-EAST, SOUTH)])
WATER = Material("Water", roughness=0.12, blends=True)


def ground_parts(site: Site) -> dict[str, list[Part]]:
    return {"Ground": _ground(site.region, site.cover), "Surroundings": [_surroundings(site)]}


def water_parts(site: Site) -> dict[str, list[Part]]:
    water, (shallow, deep, fresh) = site.water, water_colours(site.region.recipe)
    rivers = _water(water.positions, water.triangles, water.depth * 2, fresh, fresh * 0.6)
    return {
        "Rivers and lakes": [rivers] if len(water.triangles) else [],
        "Sea": [_sea(site, shallow, deep)] if site.has_sea else [],
    }


def _ground(region: Region, cover: Cover) -> list[Part]:
    heights, materials = region.heights(), materials_of(region.recipe)
    is_unseen = ~at_any_corner(heights > -UNSEEN_DEPTH)
    rows, columns, triangles = triangulated(np.ones_like(is_unseen), is_unseen)
    at, spacing = (rows, columns), region.spacing
    positions = np.column_stack((columns * spacing, heights[at], rows * spacing))
    normals = _normals(heights, spacing, spacing)[at]
    cover = Cover(*(_fitted(each, region.shape)[at] for each in cover))
    colours, weights = _colours(cover, materials), cover.weights.astype(np.uint16)
    strongest = (
        weights[triangles[:, 0]] + weights[triangles[:, 1]] + weights[triangles[:, 2]]
    ).argmax(1)
    # Rock is seen from whichever way it faces, and the rest from above.
    facing = (normals[triangles[:, 0]] @ VIEWS[:, 0].T).argmax(axis=1)
    facing[strongest != MATERIALS.index("rock")] = 0
    warp = np.column_stack([patches(region, f"warp {axis}", (40,))[at] for axis in "uv"]) * WARP

    parts = []
    for index in np.unique(strongest):
        material, level = _pattern(materials[index])
        for view in np.unique(facing[strongest == index]):
            chosen, (towards, right) = (strongest == index) & (facing == view), VIEWS[view]
            used, own = np.unique(triangles[chosen], return_inverse=True)
            down = np.cross(right, towards)
            uvs = positions[used] @ np.array((right, down)).T / materials[index].metres + warp[used]
            tangents = unit(np.cross(normals[used], down + 1e-4 * right))
            mesh = positions[used], own.reshape(-1, 3), normals[used]
            parts.append(Part(material.name, *mesh, material, uvs, tangents, colours[used] / level))
    return parts


def _fitted(pixels: Array, shape: tuple[int, int]) -> Array:
    if pixels.shape[:2] == shape:
        return pixels
    planes = np.moveaxis(pixels, -1, 0).astype(np.float32)
    return np.dstack(
        [stretched(each, shape, wrap=False, weights=linear_weights) for each in planes]
    )


def _colours(cover: Cover, materials: list[Textures]) -> Array:
    means = np.array([linear(each.albedo).mean(axis=(0, 1), dtype=float) for each in materials])
    return np.asarray(cover.weights @ means / 255 * cover.tint / UNTINTED)


def _pattern(textures: Textures) -> tuple[Material, Array]:
    """The material, and the mean of its picture."""
    light = linear(textures.albedo)
    mean = light.mean(axis=(0, 1), dtype=float) + 1e-4
    level = np.maximum(mean, DARKEST_PATTERN)
    return Material(
        textures.name,
        roughness=round(float(textures.roughness.mean()) / 255, 2),
        colour_png=png_bytes(shown(light * level / mean)),
        normal_png=png_bytes(textures.normal),
        repeats=True,
    ), level


def _normals(heights: Array, across: float, down: float) -> Array:
    south, east = np.gradient(heights, down, across)
    return unit(np.dstack((-east, np.ones_like(east), -south)))


def _surroundings(site: Site) -> Part:
    """The map's own ninth is left out, and the rim of that hole sinks to hide the join."""
    wide, (width, length) = site.surroundings, site.sides
    heights, cover = wide.heights().copy(), ground_cover(wide)
    down, across = ((side - 1) // 3 for side in wide.shape)
    normals = _normals(heights, width / across, length / down)
    is_hidden = np.zeros(heights.shape, bool)
    is_hidden[down + 1 : 2 * down, across + 1 : 2 * across] = True
    heights[is_hidden] = site.region.extremes[0] - wide.spacing
    cells = at_any_corner(~is_hidden)
    rows, columns, triangles = triangulated(cells, ~at_any_corner(heights > -UNSEEN_DEPTH))
    at = rows, columns
    positions = np.column_stack(
        ((columns / across - 1) * width, heights[at], (rows / down - 1) * length)
    )
    colours = _colours(Cover(cover.weights[at], cover.tint[at]), materials_of(wide.recipe))
    wood = cover.weights[at][:, MATERIALS.index("forest"), None] / 255
    colours += (linear(canopy_colour(wide.recipe)) - colours) * wood
    return Part(
        "Surroundings", positions, triangles, normals[at], Material("Afar"), colours=colours
    )


def _sea(site: Site, shallow: Array, deep: Array) -> Part:
    """A grid over the map, and two rings of cells that reach the horizon."""
    heights = at_most(site.region, SEA_CELLS).heights()
    depth = np.pad(-heights, 2, constant_values=4 * UNSEEN_DEPTH)
    east, south = (
        np.r_[
            -side - HORIZON,
            -side / 8,
            np.linspace(0, side, count),
            side * 9 / 8,
            2 * side + HORIZON,
        ]
        for side, count in zip(site.sides, heights.shape[::-1], strict=True)
    )
    cells = at_any_corner(depth > -site.sides[0] / SEA_CELLS)
    rows, columns, triangles = triangulated(cells, np.zeros_like(cells))
    positions = np.column_stack((east[columns], 0 * rows, south[rows]))
    return _water(positions, triangles, depth[rows, columns], shallow, deep)


def _water(positions: Array, triangles: Array, depth: Array, shallow: Array, deep: Array) -> Part:
    share = (depth[:, None] / UNSEEN_DEPTH).clip(0, 1)
    colour = linear(shallow + (deep - shallow) * share**0.7) * 0.7
    colours = np.hstack((colour, 1 - 0.7 * (1 - share) ** 4))
    return Part(
        "Water", positions, triangles, np.broadcast_to(UP, positions.shape), WATER, colours=colours
    )
