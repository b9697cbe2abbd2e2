"""A web set's own page, in a real browser and from a plain static server."""

import io
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import terrain

NAME = """</title><script>document.title = 'run'</script> $script"""
WEB = ("tiles", "--seed", 3, "--web", "--jobs", 1)


@pytest.fixture
def port(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def shows(page, pixels):
    """Waits until the canvas holds this picture, and nothing else."""
    for _ in range(50):
        shot = np.asarray(Image.open(io.BytesIO(page.locator("#map").screenshot())))[..., :3]
        if np.array_equal(shot, pixels):
            return True
        page.wait_for_timeout(100)
    return False


def test_the_page_shows_the_set_at_any_address_and_from_the_disk(run, write, page, port):
    write("p.toml", f"name = {json.dumps(NAME)}\n")
    assert run(*WEB, "p.toml", "--zoom", "0-2", "--layers", "normal", "-o", "a b/web").status == 0
    assert Path("a b/web/index.html").is_file()
    world, finer = (terrain.generate(seed=3, size=size) for size in (513, 1025))
    faults = []
    page.on("pageerror", faults.append)
    page.on("requestfailed", faults.append)
    page.on("response", lambda response: response.ok or faults.append(response.url))
    served = [f"http://{host}:{port}/a%20b/web/" for host in ("localhost", "127.0.0.1")]
    for address in (Path("a b/web/index.html").resolve().as_uri(), *served):
        page.goto(address)
        page.add_style_tag(content="main { width: 512px; height: 512px } body { display: block }")
        page.click("#fit")
        assert shows(page, world.layer("map")[:512, :512])
    assert page.title() == f"{NAME}, seed 3"

    page.locator("#map").hover(position={"x": 100, "y": 400})
    page.get_by_text("height").wait_for()
    tile, height = re.fullmatch(r"Tile (\S+) .* height (\S+) m", page.inner_text("#place")).groups()
    assert (tile, float(height)) == ("1/0/1", pytest.approx(world.height[400, 100], abs=0.06))
    page.click("#in")
    assert shows(page, finer.layer("map")[256:768, 256:768])
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(556, 44)
    page.mouse.up()
    assert shows(page, finer.layer("map")[512:1024, :512])
    page.select_option("#layer", "normal")
    quarters = [[Image.open(f"a b/web/normal/2/{x}/{y}.png") for x in (0, 1)] for y in (2, 3)]
    assert shows(page, np.vstack([np.hstack(row) for row in quarters]))
    assert faults == []


def test_a_set_keeps_its_address_and_the_users_own_page(run, write):
    def address():
        return json.loads(Path("web/terrain-rgb/tiles.json").read_text())["tiles"][0]

    run(*WEB, "--zoom", 0, "--url", "http://localhost:9/maps", "-o", "web")
    write("web/index.html", "mine")
    said = run(*WEB, "--zoom", 1, "-o", "web").out
    assert address().startswith("http://localhost:9/maps/")
    assert Path("web/index.html").read_text() == "mine"
    assert "your own page" in said
    run(*WEB, "--zoom", 1, "--url", "http://localhost:9/other", "-o", "web")
    assert address().startswith("http://localhost:9/other/")
