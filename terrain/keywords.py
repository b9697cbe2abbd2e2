"""The keywords of `generate`, for editors. Written by scripts/keywords.py."""

# ruff: noqa: E501
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypedDict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from PIL.Image import Image


class Options(TypedDict, total=False):
    seed: SupportsIndex | str | None
    """Any whole number or text. Without it, one is picked and printed."""
    landscape: str | None
    """The kind of eroded country, without end and at every zoom."""
    method: str | None
    """How the heights are made."""
    shape: str | None
    """The outline of the land."""
    sea: SupportsFloat | None
    """The share under water; the default suits the shape."""
    extent: SupportsFloat | None
    """Metres along the longer side."""
    relief: SupportsFloat | None
    """Metres up to the highest peak; 1800, or what suits the landscape."""
    roughness: SupportsFloat | None
    """How much small detail there is."""
    plains: SupportsFloat | None
    """How flat the lowlands lie; the default suits the method."""
    ridges: SupportsFloat | None
    """How much rises in sharp ranges; the default suits the method."""
    terraces: SupportsIndex | None
    """Steps of hard rock, for mesas and canyons."""
    wrap: bool | None
    """Make opposite edges match, so that the map tiles."""
    version: SupportsIndex | None
    """The edition of the land's rules; a file without one is 1."""
    corners: "str | Sequence[SupportsFloat] | NDArray[Any] | None"
    """The heights of the four corners, in metres."""
    from_: "str | PathLike[str] | ArrayLike | Image | None"
    """An elevation model, a grid of heights or a painted sketch to refine."""
    sketch: bool | None
    """Follow the picture loosely, as a painting; the default goes by its detail."""
    edit: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None
    """A mountain, a lake, a road or the like; give it as often as needed."""
    read_as: str | None
    """What its numbers are; the default goes by the file."""
    band: SupportsIndex | None
    """Which band or channel, from 1."""
    crop: "str | Sequence[SupportsFloat] | NDArray[Any] | None"
    """The part to read, in its samples from 0."""
    thin: SupportsIndex | None
    """Keep every Nth row and column."""
    sea_level: SupportsFloat | None
    """Its height in metres at which the water stands, if not 0."""
    erode: bool | None
    """Let rivers carve the land."""
    strength: SupportsFloat | None
    """How deeply erosion reshapes the land."""
    valley_size: SupportsFloat | None
    """From many narrow valleys to a few broad ones."""
    steepness: SupportsFloat | None
    """The steepest hillside, in degrees."""
    sediment: SupportsFloat | None
    """How much settles in valleys and on coasts."""
    rivers: bool | None
    """Add rivers and lakes; they come with erosion unless refused."""
    streams: SupportsFloat | None
    """From main rivers only to every brook."""
    lattice: SupportsIndex | None
    """Points across the lattice that water runs on, 2^n+1."""
    towns: SupportsIndex | None
    """About this many towns in each square, joined by roads."""
    size: "str | SupportsIndex | Sequence[SupportsIndex] | NDArray[Any] | None"
    """Samples across, or width by height; 2 to 16385."""
    tile: "str | Sequence[SupportsFloat] | NDArray[Any] | None"
    """One of the 2^Z by 2^Z tiles of the home square, or beyond it."""
    palette: str | PathLike[str] | None
    """A built-in, or a .toml, .gpl, .hex or .cpt file; some landscapes have their own."""
    shade: bool | None
    """Hillshade; the default is the palette's."""
    sun: str | SupportsFloat | Sequence[SupportsFloat] | None
    """Where the light comes from, in degrees."""
    contours: str | SupportsFloat | None
    """Draw contour lines, this far apart or as suits the relief."""
    scale: SupportsIndex | None
    """Draw each cell as a square of this many pixels."""
    camera: str | SupportsFloat | Sequence[SupportsFloat] | None
    """Where the render layer is seen from, in degrees."""
    latitude: SupportsFloat | None
    """Degrees north of the equator."""
    wind: SupportsFloat | None
    """The bearing that rain comes from."""
    rain: SupportsFloat | None
    """From desert to drenched."""
    biomes: Any | None
    """A table of biomes to use in place of ours."""
    names: str | PathLike[str] | None
    """Names in the style of english, norse, latin, japanese, island, elvish, or from a .txt list."""
    tiled_ground: str | None
    """What Tiled's ground follows: height or biome."""
    tileset: str | PathLike[str] | None
    """Your own Tiled tileset, a .tsx with a terrain set."""
    tileset_terrains: str | Mapping[str, str] | None
    """Which of its terrains stands for each of ours."""
    grid: str | None
    """The cells' shape: square, hex (pointy) or hex-flat."""
    cells: "str | SupportsIndex | Sequence[SupportsIndex] | NDArray[Any] | None"
    """Cells along the longer side, 40 if not given, or columns by rows."""
    cell_types: Any | None
    """A table of cell types and costs in place of ours."""
    chart_style: str | None
    """fantasy (the default), ink or topographic."""
    title: str | None
    """The chart's title."""
    paper: str | None
    """The chart's sheet, such as A2, letter or 50x70cm; A3 if not given."""
    dpi: SupportsIndex | None
    """Pixels to an inch in chart.png, 150 if not given."""
    layers: Sequence[str] | None
    """Further pictures: normal, normal-dx, slope, ao, albedo, splat, water, flow, sediment, moisture, temperature, biome, road, render."""
    export: Sequence[str] | None
    """Further formats: npy, raw, exr, tiff, terrain-rgb, glb, obj, stl, unity, unreal, godot, tiled, scatter, features, cells, chart, scene, godot-project, godot3-project."""
    georeference: bool | None
    """Put height.tiff and GeoJSON in the --from file's coordinates."""
    mesh_error: SupportsFloat | None
    """Metres by which a mesh may miss the heights."""
    triangles: SupportsIndex | None
    """The most triangles in a mesh's ground."""
    lods: SupportsIndex | None
    """Levels of detail, each with a quarter of the triangles."""
    tiled_size: SupportsIndex | None
    """Tiles along the Tiled map's longer side, up to 256 if not given."""
    tiled_pixels: SupportsIndex | None
    """Pixels across each of Tiled's tiles."""
    scatter_spacing: SupportsFloat | None
    """Least metres between trees and rocks, 1/256 of the extent if not given."""
    material: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None
    """Your own texture for a ground material of a scene."""
    prop: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None
    """Your own glTF model for a kind of prop."""
    splat: Any | None
    """Rules for the splat layer in place of ours."""
