"""A square of colours and heights whose opposite edges meet, so whatever is painted on it tiles."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from terrain.scenery.colours import Array

STAMP_STEP = 0.7  # pixels between a stamp's samples: under 1 / sqrt(2), so no turn leaves a hole


class Canvas:
    """Lengths are shares of the side, so a picture is the same at any size."""

    def __init__(self, size: int, name: str) -> None:
        self.size = size
        self.chance = np.random.default_rng(list(name.encode()))
        self.colour: Array = np.ones((size, size, 3), np.float32)  # linear
        self.height: Array = np.zeros((size, size), np.float32)
        self.is_stamped = np.zeros((size, size), bool)
        middles = (np.arange(size, dtype=np.float32) + 0.5) / size
        self.x, self.y = np.meshgrid(middles, middles)

    def noise(self, fewest: float, most: float, falloff: float = 1, stretch: float = 1) -> Array:
        """Waves from `fewest` to `most` to a side, with deviation 1. `stretch` draws them out
        sideways."""
        down, across = np.fft.fftfreq(self.size), np.fft.rfftfreq(self.size)
        waves = np.hypot(down[:, None], across * stretch).astype(np.float32) * self.size + 1e-3
        strength = waves**-falloff * np.exp(-((waves / most) ** 2) - (fewest / waves) ** 4)
        # The long waves draw first, so that they do not depend on the size.
        own = np.random.default_rng(self.chance.integers(2**32))
        long_waves = own.random((32, 16), np.float32)
        phase = own.random(waves.shape, np.float32)
        phase[np.r_[:16, -16:0], :16] = long_waves
        angle = phase * np.float32(2 * np.pi)
        field = np.fft.irfft2(strength * (np.cos(angle) + 1j * np.sin(angle)), self.height.shape)
        return np.asarray(field / (field.std() + 1e-20), np.float32)

    def cells(self, across: int, down: int, warp: float = 0, jitter: float = 1) -> list[Array]:
        """Voronoi cells: how far each pixel is inside its own, three random numbers that the cell
        shares, and the way from its middle."""
        x, y = (each + warp * self.noise(3, 40, 1.6) for each in (self.x, self.y))
        x, y = x * across, y * down
        sites = self.chance.random((down * across, 5), np.float32)
        sites[:, :2] = 0.5 + jitter * (sites[:, :2] - 0.5)
        column, row = np.floor(x), np.floor(y)
        nearest, second, east, south = np.full((4, *x.shape), 9, np.float32)
        owner = np.zeros(x.shape, np.intp)
        columns, rows = column.astype(np.intp), row.astype(np.intp)
        for right, below in product((-1, 0, 1), repeat=2):
            site = (rows + below) % down * across + (columns + right) % across
            dx, dy = x - column - right - sites[site, 0], y - row - below - sites[site, 1]
            away = np.sqrt(dx * dx + dy * dy)
            wins = away < nearest
            second = np.minimum(second, np.maximum(away, nearest))
            for kept, new in ((nearest, away), (east, dx), (south, dy), (owner, site)):
                np.copyto(kept, new, where=wins)
        return [second - nearest, *np.moveaxis(sites[owner, 2:], -1, 0), east, south]

    def shades(self, count: int, brightness: float, warmth: float) -> Array:
        """Colours round white, which vary by about these shares."""
        light, warm = self.chance.standard_normal((2, count, 1))
        return np.asarray(np.exp(light * brightness + warm * warmth * np.array((1, 0.15, -0.5))))

    def strew(
        self,
        count: int,
        length: tuple[float, float],
        breadth: float,
        colours: ArrayLike,
        base: tuple[float, float],
        rise: float,
        pointed: float = 0.5,
    ) -> None:
        """Stamps at random places. `breadth` is a share of the length, and small ones abound."""
        x, y, turn, size, level = self.chance.random((5, count))
        lengths = length[0] * (length[1] / length[0]) ** (size * size)
        bases = base[0] + (base[1] - base[0]) * level
        rises = rise * lengths / length[1]
        self.stamp(x, y, turn * 2 * np.pi, lengths, breadth, colours, bases, rises, pointed)

    def stamp(
        self,
        x: ArrayLike,
        y: ArrayLike,
        turn: ArrayLike,
        length: ArrayLike,
        breadth: float,
        colours: ArrayLike,
        base: ArrayLike = 1,
        rise: ArrayLike = 0.1,
        pointed: float = 1,
    ) -> None:
        """Domes that start at x, y and show where they are highest. With `pointed` at 0.5 their
        outline is an ellipse, at 1 a leaf, and near 0 a bar."""
        table = np.array(np.broadcast_arrays(*map(np.atleast_1d, (x, y, turn, length, base, rise))))
        x, y, turn, length, base, rise = table.astype(np.float32)[..., None]
        longest = float(length.max()) * self.size / STAMP_STEP
        along, aside = np.meshgrid(
            *((np.arange(n) + 0.5) / n for n in (int(longest) + 1, int(longest * breadth) + 1))
        )
        aside, outline = 2 * aside - 1, (4 * along * (1 - along)) ** pointed
        inside = np.abs(aside) < outline
        along, aside, outline = (
            each[inside].astype(np.float32) for each in (along, aside, outline)
        )
        dome, aside = np.sqrt(outline**2 - aside**2), aside * np.float32(breadth / 2)
        run, fall = np.cos(turn) * length, np.sin(turn) * length
        columns, rows = (
            np.floor(each * self.size).astype(np.intp) % self.size
            for each in (x + along * run - aside * fall, y + along * fall + aside * run)
        )
        pixels, heights = rows * self.size + columns, base + rise * dome
        np.maximum.at(self.height.reshape(-1), pixels.ravel(), heights.ravel())
        stamps, samples = np.nonzero(heights >= self.height.reshape(-1)[pixels])
        shading = 0.72 + 0.25 * dome + 0.15 * along + aside * np.float32(0.2 / breadth)
        paint = np.broadcast_to(colours, (len(pixels), 3))[stamps] * shading[samples, None]
        self.colour.reshape(-1, 3)[pixels[stamps, samples]] = paint
        self.is_stamped.reshape(-1)[pixels] = True

    def mottle(self, field: Array, brightness: float, warmth: float = 0) -> None:
        change = brightness + warmth * np.array((1, 0.15, -0.5), np.float32)
        self.colour *= np.exp(field[..., None] * change)

    def shade_hollows(self, radius: float, strength: float) -> None:
        """Darken what lies below its surroundings, as less of the sky reaches it."""
        down, across = np.fft.fftfreq(self.size), np.fft.rfftfreq(self.size)
        blur = np.exp(-((np.hypot(down[:, None], across) * self.size * radius * np.pi) ** 2))
        around = np.fft.irfft2(np.fft.rfft2(self.height) * blur, self.height.shape)
        self.mottle(np.minimum(self.height - around, 0.1).astype(np.float32), strength)
