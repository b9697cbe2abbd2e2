"""Measures of what is built, read from a map's exported heights and its GeoJSON features."""

import numpy as np

LANDS = {
    "plain": {"rivers": True, "lattice": 257, "relief": 170},
    "eroded": {"erode": True, "lattice": 257, "relief": 170},
    "landscape": {"landscape": "hills"},
}
ISLAND = {"shape": "island", "extent": 2048, "size": 1025}


def vertices(feature):
    """Rows of east, south and height."""
    return np.reshape(feature["geometry"]["coordinates"], (-1, 3)) * (1, -1, 1)


def read(made, places, values=None):
    """A bilinear reading of the heights, as an engine's mesh gives."""
    values = made.height if values is None else values
    at = (places[:, :2] - made._region.origin) / made.metres_per_sample
    (column, row) = np.minimum(at.astype(int), np.array(values.shape[::-1]) - 2).T
    across, down = at[:, 0] - column, at[:, 1] - row
    top, bottom = (
        values[row + step, column] * (1 - across) + values[row + step, column + 1] * across
        for step in (0, 1)
    )
    return top * (1 - down) + bottom * down


def every_metre(line):
    along = np.append(0, np.hypot(*np.diff(line[:, :2], axis=0).T).cumsum())
    return np.column_stack([np.interp(np.arange(along[-1]), along, each) for each in line.T])


def distance_to(places, others):
    """From each place to the nearest of the others."""
    if not len(others):
        return np.full(len(places), np.inf)
    chunks = np.array_split(places[:, :2], len(places) // 256 + 1)
    return np.concatenate(
        [np.sqrt(((each[:, None] - others[:, :2]) ** 2).sum(axis=2).min(axis=1)) for each in chunks]
    )


def all_along(features):
    return np.concatenate([np.empty((0, 3)), *(every_metre(vertices(each)) for each in features)])


def grades(made, road):
    """The rise over each 20 m, of the ground where the road is on it and else of its deck."""
    line = every_metre(vertices(road))
    low, high = np.array(made._region.origin), made.metres_per_sample * (len(made.height) - 1)
    line = line[((line[:, :2] >= low) & (line[:, :2] <= low + high)).all(axis=1)]
    on_deck = distance_to(line, all_along(made.features("bridge"))) < 1
    heights = np.where(on_deck, line[:, 2], read(made, line))
    return np.abs(heights[20:] - heights[:-20]) / 20, line


def road_groups(made):
    """For each town, a number that it shares with those that roads join it to."""
    lines = [vertices(each) for each in (*made.features("town"), *made.features("road"))]
    groups = list(range(len(lines)))
    for a, line in enumerate(lines):
        for b, other in enumerate(lines):
            if groups[a] != groups[b] and distance_to(line[[0, -1]], other).min() < 6:
                groups = [groups[b] if each == groups[a] else each for each in groups]
    return groups[: len(made.features("town"))]


def land_joined_to(is_land, row, column):
    reached, size = np.zeros_like(is_land), -1
    reached[row, column] = True
    while size != (size := reached.sum()):
        for mask, land in ((reached, is_land), (reached.T, is_land.T)):
            runs = np.cumsum(~np.pad(land, ((0, 0), (1, 0)))).reshape(len(land), -1)[:, 1:]
            mask |= land & np.isin(runs, runs[mask])
    return reached


def inside(ring, places):
    """Of a convex ring."""
    edges, offsets = np.diff(ring[:, :2], axis=0), places[:, None, :2] - ring[:-1, :2]
    turns = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    return (turns > 0).all(axis=1) | (turns < 0).all(axis=1)
