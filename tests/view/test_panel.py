"""The panel, the address and what is taken away always agree, and any change can be undone."""

import re
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from view.browsing import (
    command,
    drag,
    enter,
    forgive_refusals,
    picture,
    settle,
    share_changed,
    visit,
)

from terrain.view.server import Preview

PHONE = {"width": 360, "height": 640}


def recipe_in(download):
    if download.suggested_filename.endswith(".toml"):
        return tomllib.loads(Path(download.path()).read_text())
    with ZipFile(download.path()) as archive:
        return tomllib.loads(archive.read("recipe.toml").decode())


@pytest.mark.parametrize("button", ["#save-zip", "#save-recipe"])
def test_a_download_has_the_seed_that_was_just_typed(page, button):
    visit(page, "/?size=17#view=map")
    page.get_by_label("Seed", exact=True).fill("77")
    with page.expect_download() as saving:
        page.locator(button).dispatch_event("click")  # as a tap that leaves the box focused
    assert "seed=77" in page.url
    assert recipe_in(saving.value)["seed"] == 77
    assert saving.value.suggested_filename.startswith("terrain-77")


def test_the_copied_command_has_the_size_that_was_just_typed(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, "/#view=map")
    page.get_by_label("Size", exact=True).fill("1025x257")
    page.locator("#copy").dispatch_event("click")
    expect(page.locator("#copy")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "terrain gen --seed 42 --size 1025x257"


def test_clicks_during_a_zip_each_get_a_zip_with_a_name_of_its_own(page):
    visit(page, "/?size=17#view=map")
    held, saved = [], []
    page.route("**/api/zip?*", lambda route: held.append(route), times=1)
    page.on("download", lambda download: saved.append(download))
    for export in ("", "npy", "raw"):
        page.locator("#target").select_option(export)
        page.locator("#save-zip").click()
    settle(page)
    with page.expect_download(lambda download: "raw" in download.suggested_filename):
        held[0].continue_()
    assert {each.suggested_filename: recipe_in(each)["export"] for each in saved} == {
        "terrain-42.zip": [],
        "terrain-42-npy.zip": ["npy"],
        "terrain-42-raw.zip": ["raw"],
    }


def test_the_dot_beside_rivers_keeps_what_erosion_still_uses(page):
    visit(page, "/?erode=true&lattice=129&rivers=true&streams=0.9#view=map")
    page.get_by_label("Reset rivers").click()
    assert command(page) == "terrain gen --seed 42 --erode --streams 0.9 --lattice 129"


@pytest.mark.parametrize("reloaded", [True, False], ids=["reloaded", "pasted"])
def test_a_page_that_opens_on_a_refused_value_keeps_the_others(page, reloaded):
    if reloaded:
        visit(page, "/?size=33&seed=9&shape=atoll#view=map")
        enter(page, "Size", "huge")
        expect(page).to_have_url(re.compile("huge"))
        page.reload()
    else:
        page.goto("/?size=huge&seed=9&shape=atoll#view=map")
    settle(page)
    assert page.get_by_label("Seed", exact=True).input_value() == "9"
    assert page.get_by_label("Size", exact=True).input_value() == "huge"
    page.get_by_role("alert").get_by_role("button").click()
    assert command(page) == "terrain gen --seed 9 --shape atoll" + " --size 33" * reloaded
    forgive_refusals(page)


def test_a_layer_that_was_only_viewed_leaves_the_export(page):
    visit(page, "/?layer=slope#view=map")
    page.locator("summary", has_text="Output").click()
    page.locator(".chips [value=ao]").check()
    page.locator("#layer").select_option("map")
    assert command(page) == "terrain gen --seed 42 --layers ao"


def test_an_edited_preset_is_read_again_and_a_broken_one_is_named(page, write):
    preset = write("mine.toml", "sea = 0.1")
    with Preview(str(preset)).in_background() as preview:
        visit(page, f"{preview.address}#view=map")
        before = picture(page)
        preset.write_text("sea = 0.85")
        expect(page.locator("#notice")).to_contain_text("read again", timeout=20_000)
        assert share_changed(before, picture(page)) > 0.3
        assert page.get_by_label("sea, as a number").input_value() == "0.85"
        preset.write_text("sea = 'high'")
        expect(page.get_by_role("alert")).to_contain_text("mine.toml, line 1")
        page.goto("about:blank")
    forgive_refusals(page)


@pytest.mark.parametrize("way", ["button", "keys", "Back"])
def test_undo_takes_back_a_whole_drag_and_leaves_the_map_where_it_is(page, way):
    visit(page, "/?seed=3#view=map")
    page.locator("#option-roughness").scroll_into_view_if_needed()
    drag(page, "#option-roughness", 30, 0)
    expect(page).to_have_url(re.compile("roughness"))
    drag(page, "#map", -260, 0)
    moved = command(page)
    place = page.evaluate("location.hash")
    if way == "button":
        page.get_by_label("Undo the last change").click(timeout=20_000)
    elif way == "keys":
        page.keyboard.press("Control+z")
    else:
        page.go_back()
    assert command(page) == "terrain gen --seed 3 --tile 0/1/0"
    assert page.evaluate("location.hash") == place
    if way == "Back":
        page.go_forward()
    else:
        page.keyboard.press("Control+Shift+z")
    assert command(page) == moved


def test_undo_takes_back_a_typed_tile(page):
    visit(page, "/#view=map")
    page.evaluate("for (const group of document.querySelectorAll('details')) group.open = true")
    enter(page, "Tile", "3/9/-2")
    assert command(page).endswith("--tile 3/9/-2")
    page.keyboard.press("Control+z")
    assert command(page) == "terrain gen --seed 42"


def test_the_seed_strip_turns_both_ways(page):
    visit(page, "/#view=map")
    first = page.locator("#thumbnails").text_content()
    page.get_by_label("More seeds").click()
    assert page.locator("#thumbnails").text_content() != first
    page.get_by_label("Earlier seeds").click(timeout=20_000)
    assert page.locator("#thumbnails").text_content() == first


def test_the_longest_values_fit_their_boxes(page):
    visit(page, "/?size=16385x16384&extent=100000000#view=map")
    for window in (page.viewport_size, PHONE):
        page.set_viewport_size(window)
        for label in ("Size", "extent, as a number"):
            box = page.get_by_label(label, exact=True)
            assert box.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_phone_shows_every_biome_and_never_covers_the_focused_control(page):
    page.set_viewport_size(PHONE)
    visit(page, "/?layer=biome#view=map")
    shown = """legend => [...legend.querySelectorAll("span")].filter((key) => {
        const [own, box] = [key, legend].map((each) => each.getBoundingClientRect());
        return own.bottom <= box.bottom && own.right <= innerWidth;
    }).length"""
    assert page.locator("#legend").evaluate(shown) == 14

    page.locator("#preset").focus()
    for _ in range(25):
        page.keyboard.press("Tab")
        focused, stage, bar = (
            page.locator(part).bounding_box() for part in (":focus", "#stage", "#help")
        )
        assert stage["height"] <= focused["y"] <= bar["y"] - focused["height"]
