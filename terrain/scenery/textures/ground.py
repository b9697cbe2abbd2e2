"""How each ground material is painted. Colours are relative: a palette decides their mean."""

import numpy as np

from terrain.scenery.textures.canvas import Canvas

STRAW, MOSS, STONE = np.array([(2.3, 1.35, 1.5), (0.6, 1.3, 0.45), (1.1, 1.35, 1.75)])


def grass(canvas: Canvas) -> None:
    canvas.colour *= (0.6, 0.42, 0.5)
    canvas.strew(2500, (0.02, 0.04), 0.07, canvas.shades(2500, 0.2, 0.1) * STRAW, (0, 0.6), 0.1, 1)
    tufts, blades = 1100, 16
    x, y, lean = canvas.chance.random((3, tufts)).repeat(blades, axis=1)
    jitter_x, jitter_y, fan = canvas.chance.standard_normal((3, x.size))
    length, level = canvas.chance.random((2, x.size))
    colours = canvas.shades(tufts, 0.13, 0.13).repeat(blades, 0) * canvas.shades(x.size, 0.16, 0.1)
    x, y, turn = x + jitter_x * 0.008, y + jitter_y * 0.008, lean * 2 * np.pi + fan * 0.9
    canvas.stamp(x, y, turn, 0.016 + 0.026 * length, 0.1, colours, 0.15 + 0.7 * level, 0.15)
    clover = canvas.shades(700, 0.15, 0.05) * (0.8, 1.1, 1.2)
    canvas.strew(700, (0.006, 0.011), 0.9, clover, (0.6, 0.9), 0.1)
    canvas.shade_hollows(0.01, 0.9)
    canvas.mottle(canvas.noise(3, 20), 0.06, 0.07)


def forest(canvas: Canvas) -> None:
    canvas.colour *= 0.4
    canvas.strew(7000, (0.016, 0.034), 0.55, canvas.shades(7000, 0.3, 0.16), (0, 0.7), 0.12, 0.9)
    canvas.strew(70, (0.04, 0.15), 0.035, canvas.shades(70, 0.3, 0.05) * 0.6, (0.5, 0.8), 0.2, 0.2)
    moss = (canvas.noise(3, 90, 1.1) * 1.3 - 0.2).clip(0, 1)[..., None] * 0.85
    canvas.colour += moss * (
        MOSS * np.exp(0.25 * canvas.noise(40, 200, 0))[..., None] - canvas.colour
    )
    shoots = canvas.shades(900, 0.25, 0.1) * MOSS * 1.4
    canvas.strew(900, (0.01, 0.024), 0.45, shoots, (0.6, 0.9), 0.1, 1)
    canvas.shade_hollows(0.012, 1.1)


def dirt(canvas: Canvas) -> None:
    canvas.height += 0.3 + 0.09 * canvas.noise(3, 160, 1.15)
    canvas.mottle(canvas.noise(3, 220, 0.7), 0.14, 0.03)
    canvas.strew(2600, (0.004, 0.012), 0.8, canvas.shades(2600, 0.25, 0.05), (0.2, 0.42), 0.2)
    canvas.strew(160, (0.01, 0.035), 0.7, canvas.shades(160, 0.2, 0.06) * STONE, (0.2, 0.35), 0.5)
    canvas.shade_hollows(0.012, 1.8)


def sand(canvas: Canvas) -> None:
    phase = 2 * np.pi * (17 * canvas.y + 5 * canvas.x) + 3.2 * canvas.noise(2, 7)
    ripples = np.sin(phase + 0.5 * np.sin(phase)) * (0.7 + 0.3 * canvas.noise(2, 6)).clip(0, 1)
    grain = canvas.noise(60, 400, 0)
    canvas.height += 0.4 + 0.13 * ripples + 0.07 * canvas.noise(3, 50, 1.4) + 0.008 * grain
    canvas.mottle(grain + 0.35 * ripples + 0.4 * canvas.noise(3, 30), 0.06, -0.005)
    canvas.strew(220, (0.003, 0.011), 0.7, canvas.shades(220, 0.4, 0.06) * 0.8, (0.35, 0.5), 0.25)


def gravel(canvas: Canvas) -> None:
    canvas.colour *= (0.6, 0.52, 0.42)
    canvas.strew(9000, (0.007, 0.018), 0.75, canvas.shades(9000, 0.25, 0.07), (0, 0.15), 0.2)
    canvas.strew(1100, (0.016, 0.045), 0.72, canvas.shades(1100, 0.26, 0.07), (0, 0.2), 0.55)
    canvas.strew(50, (0.04, 0.085), 0.7, canvas.shades(50, 0.2, 0.06), (0.05, 0.2), 0.8, 0.42)
    canvas.mottle(canvas.noise(20, 250, 0.4), 0.1)
    canvas.shade_hollows(0.012, 2.2)


def rock(canvas: Canvas) -> None:
    """Tilted slabs at three scales, with beds that lie level on a cliff."""
    for across, down, depth in ((3, 6, 0.3), (8, 15, 0.13), (23, 31, 0.045)):
        inside, level, tilt, dip, east, south = canvas.cells(across, down, 0.007)
        slab = level + 1.3 * (tilt - 0.5) * east + 1.5 * (dip - 0.3) * south
        joint = 1 - (inside * 50 / across**0.7).clip(0, 1)
        is_open = (canvas.noise(2, 9) + 0.2).clip(0, 1)
        canvas.height += depth * (slab - 0.5 * joint * is_open)
        canvas.mottle(level - 0.5, 0.16, 0.05)
        canvas.mottle(joint * is_open, -1.3 * depth - 0.1)
    beds = canvas.noise(5, 90, 0.9, stretch=7)
    canvas.height += 0.2 + 0.012 * beds + 0.03 * canvas.noise(4, 200, 1.3)
    canvas.mottle(beds, 0.07, 0.025)
    canvas.mottle(canvas.noise(4, 300, 0.6), 0.13)
    canvas.mottle((canvas.noise(6, 120, 0.9) * 2 - 2.4).clip(0, 1), 0.3, 0.14)  # lichen
    canvas.shade_hollows(0.015, 2.0)


def snow(canvas: Canvas) -> None:
    drifts = canvas.noise(2, 60, 1.7, stretch=2.2)
    canvas.height += 0.5 + 0.15 * drifts + 0.007 * canvas.noise(40, 300, 0.3)
    canvas.mottle(drifts + 0.7 * canvas.noise(60, 400, 0), 0.018, 0.006)


def road(canvas: Canvas) -> None:
    """Packed earth, with stones trodden into it."""
    canvas.height += 0.4 + 0.05 * canvas.noise(3, 200, 1.1)
    canvas.mottle(canvas.noise(3, 260, 0.6), 0.09, 0.015)
    grey = (0.95, 1.02, 1.15)
    canvas.strew(
        5000, (0.004, 0.012), 0.8, canvas.shades(5000, 0.25, 0.04) * grey, (0.3, 0.45), 0.2
    )
    canvas.strew(330, (0.012, 0.04), 0.7, canvas.shades(330, 0.17, 0.05) * grey, (0.27, 0.4), 0.3)
    canvas.shade_hollows(0.008, 2.0)
