"""The map view far from home, deep down, and over a landscape."""

import re

import pytest
from view.browsing import command, drag, holes_in_map, settle, visit

import terrain


def height_shown(page):
    return float(page.locator("#map-facts b").text_content().replace(",", "").removesuffix(" m"))


def place_shown(page):
    words = page.locator("#map-facts span").text_content().replace(",", "")
    return [float(number) for number in re.findall(r"[\d.]+", words)]


@pytest.mark.parametrize(
    "tile", ["20/500000/500000", "12/900000000/-800000000", "30/1000000000/-1000000000"]
)
def test_the_frame_is_the_tile_that_the_command_makes(page, tile):
    visit(page, f"/?tile={tile}#view=map")
    heights = terrain.generate(seed=42, tile=tile, size=257).height
    assert height_shown(page) == pytest.approx(heights[128, 128], abs=0.01)
    drag(page, "#map", 4, -4, steps=1)
    assert command(page) == f"terrain gen --seed 42 --tile {tile}"


def test_zooming_far_from_home_keeps_the_place(page):
    visit(page, "/?tile=2/100000000/-90000000#view=map")
    before = place_shown(page)
    for _ in range(6):
        page.locator("#map").press("+")
    assert re.search("--tile 5/80000000./-7", command(page))  # at zoom 6 it would have no number
    assert place_shown(page) == pytest.approx(before, abs=1)
    assert holes_in_map(page) == 0


def test_a_landscape_pans_without_end_and_zooms_to_the_ground(page):
    page.set_viewport_size({"width": 400, "height": 500})
    visit(page, "/?tile=3/70000/-9#view=map")
    page.get_by_label("Landscape", exact=True).select_option("hills")
    drag(page, "#map", -150, 0)
    assert command(page) == "terrain gen --seed 42 --landscape hills --tile 3/70001/-9"
    for _ in range(11):
        page.locator("#map").press("+")
    tile = re.search(r"--tile (14/\S+)", command(page))[1]
    assert holes_in_map(page) == 0
    heights = terrain.generate(seed=42, landscape="hills", tile=tile, size=65).height
    page.mouse.move(0, 499)
    assert heights.min() - 0.01 <= height_shown(page) <= heights.max() + 0.01

    page.get_by_label("Landscape", exact=True).select_option("")
    settle(page)
    assert command(page) == f"terrain gen --seed 42 --tile {tile}"
