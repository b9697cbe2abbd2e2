"""Gathers tubes, cards and boxes into one mesh that is textured from the atlas."""

import numpy as np
from numpy.typing import ArrayLike

from terrain.formats.models import Material, Part, unit
from terrain.scenery.colours import Array, linear
from terrain.scenery.textures.atlas import PALE, in_cell

EAST, UP, SOUTH = np.eye(3)


def normalised(vector: ArrayLike) -> Array:
    return unit(np.asarray(vector, float) + 1e-9)


def cross(one: Array, other: Array) -> Array:
    """NumPy's own takes ten times as long for a few vectors."""
    ahead, behind = [1, 2, 0], [2, 0, 1]
    return np.asarray(one[..., ahead] * other[..., behind] - one[..., behind] * other[..., ahead])


def level(turn: float) -> Array:
    return np.array((np.cos(turn), 0, np.sin(turn)))


class Mesh:
    def __init__(self) -> None:
        self._vertices: list[Array] = []  # position, normal, place in the atlas, colour
        self._triangles: list[Array] = []
        self._count = 0

    def sheet(
        self,
        points: ArrayLike,
        cell: str,
        colour: ArrayLike,
        normals: ArrayLike | None = None,
        shade: ArrayLike = 1,
        *,
        both_sides: bool = False,
        uvs: Array | None = None,
    ) -> None:
        """Rows of points, from the top left as seen from the front. The cell covers them all."""
        grid = np.asarray(points, float)
        rows, columns = grid.shape[:2]
        if normals is None:
            normals = cross(grid[-1, 0] - grid[0, -1], grid[-1, -1] - grid[0, 0])
        vertices = np.empty((rows, columns, 11))
        if uvs is None:
            uvs = np.indices((rows, columns))[::-1].transpose(1, 2, 0) / (columns - 1, rows - 1)
        vertices[..., :3], vertices[..., 3:6] = grid, normalised(normals)
        vertices[..., 6:8] = in_cell(cell, uvs)
        vertices[..., 8:] = linear(colour) / PALE * np.asarray(shade)[..., None]
        corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
        quad = np.array((0, columns, 1, 1, columns, columns + 1))
        triangles = (corners + quad).reshape(-1, 3) + self._count
        # A renderer would turn the normals round on the back of a two-sided leaf, and blacken it.
        self._triangles += [triangles, triangles[:, ::-1]][: 1 + both_sides]
        self._vertices.append(vertices.reshape(-1, 11))
        self._count += rows * columns

    def tube(
        self, path: ArrayLike, radii: ArrayLike, sides: int, cell: str, colour: ArrayLike
    ) -> None:
        """The cell runs up one length of it and back down the next."""
        line = np.asarray(path, float)
        ahead = normalised(np.gradient(line, axis=0))
        right = normalised(cross(ahead, SOUTH if abs(ahead[0, 2]) < 0.8 else EAST))
        turns = np.linspace(0, -2 * np.pi, sides + 1)[:, None]
        outward = np.cos(turns) * right[:, None] + np.sin(turns) * cross(ahead, right)[:, None]
        rings = line[:, None] + outward * np.reshape(radii, (-1, 1, 1))
        uvs = np.stack(np.meshgrid(np.linspace(0, 1, sides + 1), np.arange(len(line)) % 2), axis=-1)
        self.sheet(rings, cell, colour, outward, uvs=uvs)

    def wall(
        self,
        foot: Array,
        across: Array,
        up: Array,
        cell: str,
        colour: ArrayLike,
        repeat: float = np.inf,
        shade: ArrayLike = 1,
    ) -> None:
        """A rectangle from its bottom left corner. The cell repeats about every `repeat` metres."""
        columns, rows = (max(1, round(np.linalg.norm(side) / repeat)) for side in (across, up))
        across, up = across / columns, up / rows
        for row, column in np.ndindex(rows, columns):
            low = foot + across * column + up * row
            corners = [[low + up, low + up + across], [low, low + across]]
            self.sheet(corners, cell, colour, shade=shade)

    def box(
        self, low: ArrayLike, high: ArrayLike, cell: str, colour: ArrayLike, repeat: float = np.inf
    ) -> None:
        corner, size = np.asarray(low, float), np.subtract(high, low)
        x, y, z = np.diag(size)
        faces = ((z, x, y), (x + z, -z, y), (x, -x, y), (0, z, y), (y + z, x, -z), (0, x, z))
        for foot, across, up in faces:
            self.wall(corner + foot, across, up, cell, colour, repeat)

    def beam(self, start: ArrayLike, end: ArrayLike, thickness: float, colour: ArrayLike) -> None:
        self.tube([np.asarray(start), np.asarray(end)], thickness * 0.6, 4, "bark", colour)

    def parts(self, name: str, material: Material) -> tuple[Part, ...]:
        if not self._count:
            return ()
        table = np.concatenate(self._vertices).astype(np.float32)
        positions, normals, uvs, colours = np.split(table, (3, 6, 8), axis=1)
        triangles = np.concatenate(self._triangles)
        return (Part(name, positions, triangles, normals, material, uvs, None, colours.clip(0, 1)),)

    def faces(self) -> Array:
        """Each triangle's three corners."""
        if not self._count:
            return np.empty((0, 3, 3), np.float32)
        corners = np.concatenate(self._vertices)[np.concatenate(self._triangles), :3]
        return np.asarray(corners, np.float32)


class Sketch:
    """A prop as it is built: seen from near, seen from afar, and what a walker bumps into."""

    def __init__(self) -> None:
        self.near, self.far, self.solid = Mesh(), Mesh(), Mesh()
