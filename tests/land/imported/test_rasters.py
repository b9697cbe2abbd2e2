"""Elevation models that GDAL's own tools wrote, and our exports as those tools read them."""

import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import tifffile

import terrain

DEGREES = "-a_srs EPSG:4326 -a_ullr 10 60.0325 10.065 59.9675"


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("utm.tif", ""),
        ("u16.tif", "-ot UInt16"),
        ("f64.tif", "-ot Float64 -co COMPRESS=LZW"),
        ("mac.tif", "-ot Int16 -co COMPRESS=DEFLATE -co ENDIANNESS=BIG -co TILED=YES"),
        ("scaled.tif", "-ot Int16 -scale 100 900 0 8000 -a_scale 0.1 -a_offset 100"),
        ("feet.tif", "-scale 0 1200 0 3937 -a_srs EPSG:26911+6360"),
        ("My Hill.ASC", "-of AAIGrid"),
        ("hill.bil", "-of EHdr -ot Int16"),
        ("hill.img", "-of HFA"),
        ("hill.nc", "-of netCDF"),
        ("hill.xyz", "-of XYZ"),
    ],
)
def test_a_model_gives_its_metres_and_spacing_and_replays(hill, translated, read, name, flags):
    made = Path(translated(hill, name.replace(" ", "_"), flags))
    for path in list(Path().glob(f"{made.stem}.*")):
        path.rename(path.name.replace("_", " "))
    world = read(name)
    assert np.abs(world.height - hill).max() < 0.001
    assert world.metres_per_sample == pytest.approx(30)
    assert "65x65 samples, 30 m apart, 100 to 900 m high" in world.notes[0]
    world.save("out")
    Path(name).unlink()
    assert terrain.generate("out/recipe.toml").notes[0].endswith(world.notes[0].partition(":")[2])


def test_a_download_that_was_cut_short_is_refused(hill, translated, refused):
    Path("b.tif").write_bytes(Path(translated(hill, "a.tif")).read_bytes()[:9000])
    assert "cannot read b.tif" in refused("gen", "--from", "b.tif")


def test_a_south_up_model_is_turned(hill, translated, read):
    translated(hill[::-1], "a.tif", "-a_ullr 500000 4000000 501950 4001950")
    assert np.array_equal(read("a.tif").height, hill)


@pytest.mark.parametrize(
    ("flags", "width", "length"),
    [
        (DEGREES, 3571, 7130),  # a thousandth of a degree is 55.8 by 111.4 m at 60 north
        ("-a_srs EPSG:3857 -a_ullr 0 8400713 1950 8398763", 962, 961),
        ("-a_srs EPSG:2227", 585, 585),  # mapped in feet
        ("-a_ullr 500000 4003900 501950 4000000", 1920, 3840),
    ],
)
def test_the_map_covers_the_true_ground(hill, translated, read, flags, width, length):
    bounds = read(translated(hill, "a.tif", flags), None).bounds
    assert (bounds.east, bounds.south) == pytest.approx((width, length), rel=0.005)


@pytest.mark.parametrize(
    ("marker", "flags"),
    [
        (32767, "-ot Int16 -a_nodata 32767"),
        (65535, "-ot UInt16 -a_nodata 65535"),
        (np.nan, "-a_nodata nan"),
        (7, "-a_nodata 7"),
        (32767, "-ot Int16"),
        (-9999, ""),
    ],
)
def test_a_gap_is_filled_with_a_note(hill, translated, marker, flags):
    holed = hill.copy()
    holed[40:45, 30:36] = marker
    with pytest.warns(UserWarning, match="30 samples filled"):
        world = terrain.generate(from_=translated(holed, "a.tif", flags), size=65)
    assert np.abs(world.height - hill).max() < 5
    assert np.array_equal(world.height[:40], hill[:40])


def test_a_gap_round_an_island_is_sea_and_one_round_a_watershed_is_not(read):
    cone = 500 - 10 * np.hypot(*np.mgrid[-64:65, -64:65])
    island = np.where(cone > 0, cone, np.nan)
    island[60:63, 70:73] = np.nan
    assert np.array_equal(read(island, None).height > 0, cone > 0)
    assert read(island + 800, None).height.min() > 800


def test_a_band_is_chosen_and_said(hill, read, refused):
    tifffile.imwrite(
        "a.tif", np.stack((hill * 0 + 5, hill)), planarconfig="separate", photometric=1
    )
    assert "band 1 of 2; --band" in read("a.tif").notes[1]
    assert np.array_equal(read("a.tif", band=2).height, hill)
    assert "band 2 of 2" in read("a.tif", band=2).notes[0]
    assert "only 2" in refused("gen", "--from", "a.tif", "--band", 3)


def test_white_is_zero_is_obeyed(hill, read):
    tifffile.imwrite("black.tif", hill.astype("u2") * 70)
    tifffile.imwrite("white.tif", 65535 - hill.astype("u2") * 70, photometric="miniswhite")
    assert np.array_equal(read("white.tif").height, read("black.tif").height)


def test_flags_win_over_the_file(hill, translated, read):
    translated(hill, "a.tif", "-ot UInt16")
    assert read("a.tif", extent=640).metres_per_sample == 10
    assert read("a.tif", read_as="feet").height.max() == pytest.approx(274.32)
    assert read("a.tif", relief=50, sketch=False).height.max() == pytest.approx(50)


def test_a_recipe_that_took_a_model_for_a_picture_gives_its_old_heights(hill, translated, read):
    Path("inputs/from").mkdir(parents=True)
    translated(hill, "inputs/from/a.tif", "-ot UInt16")
    options = 'seed = 1\nsize = 65\nsea = 0.2\nrelief = 500.0\nfrom = "inputs/from/a.tif"'
    Path("recipe.toml").write_text(options)
    tifffile.imwrite("picture.tif", hill.astype("u2"))
    with pytest.warns(UserWarning):
        stored = terrain.generate("recipe.toml").height
    assert np.array_equal(stored, read("picture.tif", sea=0.2, relief=500).height)


def test_crop_and_thin_keep_the_files_own_samples(hill, translated, read, gdal, refused):
    world = read(translated(hill, "a.tif"), (20, 10), crop=(5, 7, 40, 20), thin=2)
    assert np.array_equal(world.height, hill[7:27:2, 5:45:2])
    assert world.metres_per_sample == pytest.approx(60)
    gdal("gdal_create -outsize 40000 40000 -ot Int16 -co SPARSE_OK=YES -co TILED=YES big.tif")
    assert "--thin 3, or --crop" in refused("gen", "--from", "big.tif")
    assert "runs past" in refused("gen", "--from", "a.tif", "--crop", "60,0,9,9")


@pytest.mark.parametrize("name", ["N46E007.hgt", "N46E007.SRTMGL3.hgt.zip", "N46E007.hgt.gz"])
def test_an_srtm_tile_is_read_as_downloaded(read, name):
    data = (np.indices((1201, 1201))[0] + 500).astype(">i2").tobytes()
    Path(name).write_bytes(gzip.compress(data, 1) if name.endswith("gz") else data)
    if name.endswith("zip"):
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr("N46E007.hgt", data)
    world = read(name, (23, 33), thin=10)
    assert world.height[[0, -1], 0].tolist() == [500, 1700]
    assert world.bounds.south == pytest.approx(111_160, rel=0.001)
    world.save("out")
    assert np.array_equal(read(None, None, preset="out/recipe.toml").height, world.height)


def test_a_mosaic_of_local_tiles_is_read_and_replays(hill, translated, gdal, read):
    Path("tiles").mkdir()
    translated(hill, "tiles/West.tif", "-srcwin 0 0 30 65")
    translated(hill, "tiles/East.tif", "-srcwin 30 0 35 65")
    gdal("gdalbuildvrt all.vrt tiles/West.tif tiles/East.tif")
    read("all.vrt").save("out")
    Path("tiles").rename("gone")
    assert np.array_equal(terrain.generate("out/recipe.toml").height, hill)


@pytest.mark.parametrize("name", ["a.vrt", "a.tif"])
def test_a_file_that_points_at_the_network_is_refused(refused, name):
    """The address names no host, so nothing could be reached even if the check failed."""
    Path(name).write_text(
        '<VRTDataset rasterXSize="9" rasterYSize="9"><VRTRasterBand dataType="Int16" band="1">'
        "<SimpleSource><SourceFilename>/vsicurl/none:///a.tif</SourceFilename></SimpleSource>"
        "</VRTRasterBand></VRTDataset>"
    )
    assert "network address" in refused("gen", "--from", name)


@pytest.mark.parametrize(("flags", "tile"), [("", None), (DEGREES, None), (DEGREES, (1, 0, 0))])
def test_georeferenced_exports_lie_on_the_model(hill, translated, gdal, read, flags, tile):
    options = {"rivers": True, "lattice": 129, "roughness": 0, "sea_level": 120, "tile": tile}
    world = read(translated(hill, "a.tif", flags), None, georeference=True, **options)
    world.save("out", export="tiff")
    gdal("ogr2ogr -t_srs EPSG:4326 -dim XYZ degrees.geojson out/rivers.geojson")
    rivers = json.loads(Path("degrees.geojson").read_text())["features"]
    points = np.array([each["geometry"]["coordinates"][1] for each in rivers])
    places = "".join(f"{x} {y}\n" for x, y, _ in points)
    theirs, ours = (
        np.array(gdal(f"gdallocationinfo -valonly -wgs84 {name}", places).split(), float)
        for name in ("a.tif", "out/height.tiff")
    )
    assert len(points) > 5
    assert np.abs(ours - theirs).mean() < 6
    assert np.abs(points[:, 2] - theirs).mean() < 6


def test_plain_rivers_are_in_the_tiffs_metres_and_not_in_degrees(gdal):
    terrain.generate(seed=1, size=33, rivers=True, lattice=129).save("out", export="tiff")
    for said in gdal("ogrinfo -so -al out/rivers.geojson"), gdal("gdalinfo out/height.tiff"):
        assert 'ENGCRS["unnamed"' in said


def test_a_plain_map_does_not_import_rasterio():
    code = "import sys; from terrain.cli.app import main; main(['gen', '--size', '9']); "
    subprocess.run(
        [sys.executable, "-c", code + "assert 'rasterio' not in sys.modules"], check=True
    )
