"""A panorama of a fair-weather sky."""

import numpy as np

from terrain.draw.relief import Pixels
from terrain.land.curves import smoothstep
from terrain.scenery.colours import Array, linear, shown
from terrain.scenery.lattice import height_at
from terrain.scenery.textures.canvas import Canvas

ZENITH, HAZE = (70, 124, 200), (190, 210, 228)
CLOUD, CLOUD_SHADE = (253, 252, 250), (192, 201, 218)
ROWS, NOISE = 1024, 512
CLOUD_SCALE = 62  # pixels of noise in a distance equal to the clouds' height


def panorama() -> Pixels:
    """Equirectangular. Below the horizon it is all haze."""
    altitude = np.linspace(np.pi / 2, 0, ROWS // 2, dtype=np.float32)[:, None]
    bearing = np.linspace(0, 2 * np.pi, 2 * ROWS, endpoint=False, dtype=np.float32)
    up, noise = np.sin(altitude), Canvas(NOISE, "sky").noise(4, 170, 1.55)

    def density(nearer: float) -> Array:
        reach = np.cos(altitude) / (up + 0.16) * CLOUD_SCALE * nearer
        rows, columns = (reach * wave(bearing) % NOISE for wave in (np.sin, np.cos))
        return height_at(np.pad(noise, (0, 1), "wrap"), rows, columns).astype(np.float32)

    cloud = smoothstep((density(1) - 0.45) / 0.9) * smoothstep(up * 7 - 0.1)
    underside = smoothstep((density(0.95) - 0.6) / 1.6)
    clear = linear(ZENITH) + (linear(HAZE) - linear(ZENITH)) * np.exp(-5 * up)[..., None]
    white = linear(CLOUD) + (linear(CLOUD_SHADE) - linear(CLOUD)) * underside[..., None]
    above = shown(clear + (white - clear) * cloud[..., None])
    return np.vstack((above, np.full_like(above, HAZE)))
