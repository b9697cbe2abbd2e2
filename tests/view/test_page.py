"""The page, worked in headless Chromium as a user would."""

import re
import shlex
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import numpy as np
import pytest
from playwright.sync_api import expect
from view.browsing import (
    centre_of,
    command,
    drag,
    enter,
    forgive_refusals,
    holes_in_map,
    picture,
    settle,
    share_changed,
    tab_to,
    visit,
)

import terrain


def test_from_a_seed_to_a_zip_and_the_same_heights_by_command(page, run):
    visit(page, "/?size=65")
    first = picture(page)
    enter(page, "Seed", "1234")
    assert share_changed(first, picture(page)) > 0.05

    page.get_by_label("Map", exact=True).check()
    home = picture(page)
    drag(page, "#map", -260, 0)
    # The ground has moved with the pointer; the frame and its shade need not have.
    panned = picture(page)
    assert np.corrcoef(home[:, 260:].ravel(), panned[:, :-260].ravel())[0, 1] > 0.8
    assert share_changed(home, panned) > 0.2

    page.locator("#target").select_option("npy")
    assert command(page) == "terrain gen --seed 1234 --size 65 --tile 0/1/0 --export npy"
    with page.expect_download() as saving:
        page.get_by_role("button", name="Download zip").click()
    assert saving.value.suggested_filename == "terrain-1234-npy.zip"
    assert run(*shlex.split(command(page))[1:], "-o", "made").status == 0
    with ZipFile(saving.value.path()) as archive:
        assert archive.read("height.png") == Path("made/height.png").read_bytes()
        heights = np.load(archive.open("height.npy"))
    np.testing.assert_array_equal(heights, np.load("made/height.npy"))


def test_the_3d_view_is_not_mirrored_and_orbits_by_key_and_mouse(page):
    # Only the north-east corner is dry, and the camera looks straight down with north up.
    visit(page, "/?corners=-900,900,-900,-900&roughness=0&palette=classic&camera=180,89")

    def land_lies_at():
        _, green, blue = np.moveaxis(pixels := picture(page), -1, 0)
        rows, columns = np.nonzero(green > blue + 30)
        down = "lower" if rows.mean() > pixels.shape[0] / 2 else "upper"
        return down, "right" if columns.mean() > pixels.shape[1] / 2 else "left"

    assert land_lies_at() == ("upper", "right")
    page.locator("#scene").press("ArrowLeft")
    drag(page, "#scene", 260, 0, steps=1)
    expect(page).to_have_url(re.compile("#orbit=260,89,"))
    assert land_lies_at() == ("upper", "left")


def test_sixteen_levels_down_the_map_is_whole_and_its_readouts_are_true(page):
    visit(page, "/?seed=5&extent=65536&tile=2/-3/9#view=map")
    page.locator("#map").focus()
    for _ in range(14):
        page.keyboard.press("+")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    tile = re.search(r"--tile (16/\S+)", command(page))[1]
    enter_tile = f"/?seed=5&extent=65536&tile={tile}#view=map"
    expect(page).to_have_url(re.compile(re.escape(enter_tile)))
    assert holes_in_map(page) == 0

    visit(page, enter_tile)  # this centres the tile, which is one metre across
    heights = terrain.generate(seed=5, extent=65536, tile=tile, size=257).height
    shown = page.locator("#map-facts b").text_content().replace(",", "").removesuffix(" m")
    assert float(shown) == pytest.approx(heights[128, 128], abs=2e-4)

    bar = page.locator("#scale i").bounding_box()["width"]
    centimetres = float(page.locator("#scale span").text_content().removesuffix(" cm"))
    before = page.locator("#map-facts span").text_content()
    x, y = centre_of(page, "#map")
    page.mouse.move(x + round(bar), y)
    after = page.locator("#map-facts span").text_content()
    west = [float(text.split()[0].replace(",", "")) for text in (before, after)]
    assert west[0] - west[1] == pytest.approx(centimetres / 100, abs=0.005)


def test_the_wheel_zooms_about_the_pointer(page):
    visit(page, "/#view=map")
    x, y = centre_of(page, "#map")
    page.mouse.move(round(x) - 150, round(y) + 60)
    place, scale = page.locator("#map-facts span"), page.locator("#scale span")
    before, length = place.text_content(), scale.text_content()
    page.mouse.wheel(0, -600)
    expect(scale).not_to_have_text(length)
    assert place.text_content() == before


def test_the_keyboard_alone_makes_and_saves_a_map(page):
    page.goto("/?size=17#view=map")
    settle(page)
    tab_to(page, "#map")
    page.keyboard.press("+")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowUp")
    tab_to(page, "[aria-label='Seed 44']")
    page.keyboard.press("Enter")
    for selector, key in [
        ("[name=palette]", "ArrowRight"),
        ("#option-roughness", "ArrowRight"),
        ("#option-wrap", "Space"),
    ]:
        settle(page)
        tab_to(page, selector)
        page.keyboard.press(key)
    shown = command(page)
    assert re.search(r"--seed 44 --roughness \S+ --wrap --size 17 --tile 1/0/0 --palette", shown)
    tab_to(page, "#save-recipe")
    with page.expect_download() as saving:
        page.keyboard.press("Enter")
    assert "wrap = true" in Path(saving.value.path()).read_text()


def test_the_address_brings_back_the_picture_and_back_undoes_the_dice(page):
    visit(page, "/?preset=classic#view=map")
    drag(page, "#map", 300, -40)
    page.locator("#layer").select_option("slope")
    expect(page).to_have_url(re.compile("layer=slope.*at="))
    said, seen = command(page), picture(page)
    page.reload()
    assert command(page) == said
    assert share_changed(seen, picture(page)) < 0.01

    page.get_by_label("Random seed").click()
    expect(page).to_have_url(re.compile("seed="))
    page.go_back()
    expect(page.locator("#command")).to_have_text(said)


def test_users_text_stays_text_and_a_refusal_can_be_undone(page):
    markup = "<img src=x> & <b>"
    visit(page, "/#view=map")
    enter(page, "Seed", markup)
    good = command(page)
    assert shlex.split(good)[-1] == markup

    enter(page, "Size", markup)
    expect(page.get_by_role("alert")).to_contain_text(f"--size: '{markup}' is not allowed")
    expect(page.get_by_role("button", name="Download zip")).to_be_disabled()
    assert page.locator("#problem img, #command img").count() == 0
    forgive_refusals(page)

    page.get_by_role("alert").get_by_role("button", name="Undo").click()
    assert command(page) == good
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.get_by_label("Size", exact=True)).to_have_value("513")


def test_rivers_bring_the_map_home_and_keep_it_there(page):
    visit(page, "/?tile=0/5/5&size=33#view=map")
    expect(page.get_by_label("Streams", exact=True)).to_be_disabled()
    page.get_by_label("Rivers", exact=True).check()
    expect(page.locator("#confined")).to_have_text("--rivers covers only the home square")
    enter(page, "streams, as a number", "0.9")
    drag(page, "#map", -280, -150)
    assert command(page) == "terrain gen --seed 42 --rivers --streams 0.9 --size 33"

    page.get_by_label("Rivers", exact=True).uncheck()
    assert "--streams" not in command(page)
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("#confined")).to_be_hidden()

    page.get_by_label("Reset rivers").click()
    assert command(page) == "terrain gen --seed 42 --size 33"
    expect(page).not_to_have_url(re.compile("streams"))


def test_stale_changes_are_never_drawn(page):
    visit(page, "/?seed=100#view=map")
    held, asked = [], set()

    def hold_the_first_change(route):
        query = parse_qs(urlsplit(route.request.url).query)
        asked.add((query["seed"][0], query["draft"][0]))
        if query["seed"] == ["one"] and not held:
            held.append(route)
        else:
            route.continue_()

    page.route("**/api/tile?*", hold_the_first_change)
    with page.expect_request(re.compile("api/tile.*seed=one")):
        enter(page, "Seed", "one")
    for seed in ("two", "three"):
        enter(page, "Seed", seed)
    held[0].continue_()
    assert command(page) == "terrain gen --seed three"
    assert {each for each in asked if not each[0].isdigit()} == {
        ("one", "true"),
        ("three", "true"),
        ("three", "false"),
    }


def test_without_webgl_a_narrow_window_shows_the_map_and_needs_no_sideways_scroll(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.add_init_script("""const real = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind) {
            return kind === "2d" ? real.call(this, kind) : null;
        };""")
    visit(page, f"/?seed={'long' * 40}")
    expect(page.locator("#map")).to_be_visible()
    assert "needs WebGL2" in page.locator("#notice").text_content()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
