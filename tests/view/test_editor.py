"""Edits that are drawn on the map, and files that are dropped on the page."""

import io
import re
import tomllib
from zipfile import ZipFile

import numpy as np
import pytest
from playwright.sync_api import expect
from view.browsing import centre_of, command, drag, enter, forgive_refusals, settle, visit

LEVEL = "/?extent=2048&relief=60&size=129&export=npy#view=map"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def pick(page, kind):
    page.locator("#draw").click()
    page.locator("#tools").get_by_role("button", name=kind, exact=True).click()


def places(page):
    return [tuple(map(float, pair)) for pair in re.findall(r"(-?\d+),(-?\d+)", command(page))]


def test_a_mountain_placed_and_dragged_is_in_the_downloaded_heights(page):
    visit(page, LEVEL)
    pick(page, "mountain")
    drag(page, "#map", 50, 0)
    assert places(page) == [pytest.approx((1024, 1024), abs=8)]
    page.locator("#edit-height").fill("400")
    page.keyboard.press("Enter")
    settle(page)
    drag(page, "#marks .middle", 60, -40)
    [(east, south)] = places(page)
    metres = 2048 / (0.8 * page.locator("#map").bounding_box()["height"])
    assert (east, south) == pytest.approx((1024 + 60 * metres, 1024 - 40 * metres), abs=12)

    with page.expect_download() as download:
        page.locator("#save-zip").click()
    archive = ZipFile(download.value.path())
    heights = np.load(io.BytesIO(archive.read("height.npy")))
    row, column = np.unravel_index(heights.argmax(), heights.shape)
    assert heights.max() == pytest.approx(400, rel=0.1)
    assert (16 * column, 16 * row) == pytest.approx((east, south), abs=100)
    [edit] = tomllib.loads(archive.read("recipe.toml").decode())["edit"]
    assert (edit["kind"], edit["at"]) == ("mountain", [east, south])

    page.keyboard.press("Delete")
    assert "--edit" not in command(page)
    page.keyboard.press("Control+z")
    assert places(page) == [(east, south)]
    expect(page.locator("#marks g")).to_have_count(1)


def test_a_line_is_clicked_out_bent_and_mended_when_refused(page):
    visit(page, LEVEL)
    pick(page, "ridge")
    x, y = centre_of(page, "#map")
    page.mouse.click(x, y + 60)
    page.mouse.click(x + 120, y + 60)
    page.keyboard.press("Enter")
    straight = places(page)
    drag(page, '[data-grip="between"]', 0, -50)
    first, bend, last = places(page)
    assert ([first, last], bend[1] < first[1] - 100) == (straight, True)
    page.locator('[data-grip="point"]').nth(1).dblclick()
    assert places(page) == straight

    enter(page, "Width", "wide")
    expect(page.locator("#problem")).to_contain_text("1 (ridge), width")
    enter(page, "Width", "300")
    assert "width=300" in command(page)
    forgive_refusals(page)


@pytest.mark.parametrize(("kind", "key"), [("river", "path"), ("road", "path"), ("sea", "polygon")])
def test_a_stroke_keeps_only_its_corners(page, kind, key):
    visit(page, LEVEL.replace("?", "?sea=0&lattice=129&rivers=true&"))
    pick(page, kind)
    x, y = centre_of(page, "#map")
    page.mouse.move(x, y)
    page.mouse.down()
    for right, down in ((80, 0), (80, 70), (0, 70)):
        page.mouse.move(x + right, y + down, steps=4)
    page.mouse.up()
    assert (f'"{kind} {key}=' in command(page), len(places(page))) == (True, 4)
    expect(page.locator("#problem")).to_be_hidden()


def test_a_dropped_file_is_the_start_and_a_bad_one_changes_nothing(page):
    visit(page, "/#view=map")
    page.evaluate(DROP, ["hills.csv", "0,10,0\n10,90,10\n0,10,0\n"])
    expect(page.locator("#command")).to_contain_text("--from hills.csv")
    recipe = "seed = 9\n[[edit]]\nkind = 'crater'\nat = [9000, 9000]\nradius = 900\nname = '<b>'"
    page.evaluate(DROP, ["level.toml", recipe])
    expect(page.locator("#marks text")).to_have_text("<b>")
    page.evaluate(DROP, ["notes.docx", "words"])
    expect(page.locator("#problem")).to_contain_text("notes.docx")
    assert command(page) == "terrain gen level.toml --seed 9"
    forgive_refusals(page)
