"""The gallery in a real browser, opened from the disk."""

import json
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

NAME = """<img src=x onerror="document.title='run'"> & $sections"""
WORDS = "</p><script>document.title = 'run'</script>"


def test_the_gallery_works_offline_and_keeps_a_users_text_as_text(run, write, page):
    write("in/a.toml", f"# {WORDS}\nname = {json.dumps(NAME)}\n")
    write("in/b.toml", '"<i>key</i>" = 1')
    assert run("batch", "in", "classic", "--seeds", "1,<b>#", "--size", 17, "-o", "out").status == 1
    Path("out").rename("moved #1")
    page.context.set_offline(True)
    page.set_viewport_size({"width": 360, "height": 4000})
    fetched, faults = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("pageerror", faults.append)
    page.goto(Path("moved #1/index.html").resolve().as_uri())

    assert page.title() == "Terrain gallery"
    assert page.locator("section h2").all_inner_texts() == [NAME, "b", "classic"]
    assert page.locator("section > header p").first.inner_text() == WORDS
    assert "<i>key</i>" in page.locator(".failure").inner_text()
    presets = json.loads(Path("moved #1/manifest.json").read_text())["presets"]
    commands = [picture["command"] for preset in presets for picture in preset["pictures"]]
    assert page.locator(".card code").all_inner_texts() == commands
    links = page.evaluate("[...document.links].map(link => link.href)")
    assert len(links) == 2 + 4 * 5
    assert all(Path(url2pathname(urlsplit(link).path)).is_file() for link in links)
    page.wait_for_function("[...document.querySelectorAll('main img')].every(i => i.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.fill("#filter", "CLASS")
    assert page.locator("section:visible h2").all_inner_texts() == ["classic"]
    page.locator(".picture:visible").first.click()
    page.locator("#viewer").get_by_text("height.png").click()
    page.keyboard.press("ArrowRight")
    assert page.locator("#viewer h2").inner_text() == "classic, seed <b>#"
    second = presets[2]["pictures"][1]
    assert (
        page.locator("#viewer img").get_attribute("src").endswith(f"{second['folder']}/height.png")
    )
    page.locator("#viewer .copy").click()
    page.locator("#viewer").get_by_text("Copied").wait_for()
    page.keyboard.press("Escape")
    page.wait_for_function("!history.state")  # closing goes back a step, a moment later
    page.fill("#filter", "")
    page.keyboard.press("ControlOrMeta+V")
    assert page.input_value("#filter") == second["command"]
    assert faults == []
    assert all(url.startswith("file:") for url in fetched)


def test_back_closes_a_picture_and_a_phone_shows_its_seed_after_a_long_name(run, write, page):
    write("long.toml", f'name = "{"The far northern isles " * 6}"\n')
    run("batch", "long.toml", "--seeds", "731,732", "--size", 17, "--jobs", 1, "-o", "out")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(address := Path("out/index.html").resolve().as_uri())
    viewer = page.locator("#viewer")

    page.locator(".picture").first.click()
    page.keyboard.press("ArrowRight")
    page.go_back()
    assert page.url == address
    viewer.wait_for(state="hidden")
    page.go_forward()
    viewer.wait_for()
    seed, title = (
        each.bounding_box() for each in (viewer.get_by_text("seed 732").first, viewer.locator("h2"))
    )
    assert viewer.locator("h2").inner_text().endswith("seed 732")
    assert title["x"] <= seed["x"] < seed["x"] + seed["width"] <= title["x"] + title["width"] < 360
    assert viewer.locator("h2 span").last.evaluate("seed => seed.scrollWidth <= seed.clientWidth")

    page.click("#close")  # this must leave no step for Back to take
    page.wait_for_function("history.state === null")
    page.go_back()
    assert page.url == "about:blank"
