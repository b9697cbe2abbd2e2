"""The peers' work, each as a function of no arguments. None is a dependency of the project."""

from collections.abc import Callable

import numpy as np

Work = Callable[[], object]


def fast_noise_simd(side: int, octaves: int) -> Work:
    np.product = np.prod  # it still uses the name that NumPy 2 dropped
    import pyfastnoisesimd as simd

    noise = simd.Noise(seed=1, numWorkers=1)
    noise.noiseType = simd.NoiseType.ValueFractal
    noise.frequency, noise.fractal.octaves = 2 / side, octaves
    # It needs the number of samples to be a multiple of its vector's length.
    return lambda: noise.genAsGrid([side - 1, side - 1])


def fast_noise_lite(side: int, octaves: int) -> Work:
    from pyfastnoiselite import pyfastnoiselite as lite

    noise = lite.FastNoiseLite(1)
    noise.noise_type = lite.NoiseType.NoiseType_Value
    noise.fractal_type = lite.FractalType.FractalType_FBm
    noise.frequency, noise.fractal_octaves = 2 / side, octaves
    places = np.indices((side, side), np.float32).reshape(2, -1)
    return lambda: noise.gen_from_coords(places)


def noise_package(side: int, octaves: int) -> Work:
    from noise import pnoise2

    places = [2 * i / side for i in range(side)]
    return lambda: [[pnoise2(x, y, octaves) for x in places] for y in places]


def fastscape_step(heights: np.ndarray, spacing: float) -> Work:
    """Priority flood, single flow and stream power. Building the grid and graph is left out."""
    import fastscapelib as fs

    grid = fs.RasterGrid(list(heights.shape), [spacing, spacing], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.PFloodSinkResolver(), fs.SingleFlowRouter()])
    eroder = fs.SPLEroder(graph, k_coef=2e-4, area_exp=0.4, slope_exp=1, tolerance=1e-5)
    start = heights.astype(np.float64)

    def step() -> np.ndarray:
        graph.update_routes(start.reshape(grid.shape))  # the graph does not keep its grid alive
        return start - eroder.erode(start, graph.accumulate(1.0), 2e4)

    return step


def world_engine(side: int) -> Work:
    """Plates, erosion, rivers, climate and biomes."""
    from worldengine.plates import world_gen

    return lambda: world_gen("peer", side, side, 1, verbose=False)
