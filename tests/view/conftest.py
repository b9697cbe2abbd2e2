import json
import shutil

import httpx
import numpy as np
import pytest

from terrain.view.server import Preview

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
PATIENCE_SECONDS = 180  # a busy machine may be compiling erosion and drawing without a GPU


@pytest.fixture(scope="package")
def preview():
    with Preview().in_background() as preview:
        yield preview


@pytest.fixture(scope="package")
def connect():
    return lambda preview: httpx.Client(
        base_url=preview.origin, trust_env=False, timeout=PATIENCE_SECONDS
    )


@pytest.fixture(scope="package")
def client(preview, connect):
    with connect(preview) as client:
        yield client


@pytest.fixture
def patch(client):
    """Asks for a scene or a tile, and returns its heights, colours and depths."""

    def patch(route, **query):
        response = client.get(f"/api/{route}", params=query)
        assert response.status_code == 200, response.text
        facts = json.loads(response.headers["Terrain-Facts"])
        shape = facts["rows"], facts["columns"]
        heights, colours, *depths = np.frombuffer(response.content, "<f4").reshape(-1, *shape)
        return heights, colours.view(np.uint8).reshape(*shape, 4)[..., :3], *depths

    return patch


@pytest.fixture(scope="module")
def browser(needs):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(program, "Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, preview):
    """A test fails if the console holds an error that it has not taken out of `page.errors`."""
    window = {"width": 900, "height": 600}
    page = browser.new_page(base_url=preview.origin, viewport=window, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.errors = []

    def on_message(message):
        if message.type == "error" or "INVALID_" in message.text:  # WebGL's errors are warnings
            page.errors.append(message.text)

    page.on("console", on_message)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    page.close()
    assert page.errors == []
