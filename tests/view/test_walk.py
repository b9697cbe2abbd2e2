"""The Walk view: the chunks that it streams, and walking over them."""

import json

import numpy as np
import pytest
from view.browsing import settle, visit

import terrain

# One level of chunks, each 100 m across, on bare land: quick to draw without a GPU.
SMALL = {"seed": 5, "extent": 100, "relief": 12, "sea": 0}
WALK = "/?seed=5&extent=100&relief=12&sea=0#view=walk"
NO_WALK = "/?seed=5#view=map"

# Flies the page's own quadtree over ground that is made up here, and reports each second.
FLIGHT = """async () => {
    const { Chunks } = await import("./chunks.js");
    const level = ["float32", 0, 49];
    const header = JSON.stringify({ arrays: { heights: level, depths: level } }).padEnd(96);
    const body = new Blob([new Uint32Array([96]), header, new Float32Array(49)]);
    const [fetched, looks] = [window.fetch, []];
    const madeUp = { ok: true, arrayBuffer: () => body.arrayBuffer() };
    window.fetch = async (to, how) => (to.startsWith("api/chunk") ? madeUp : fetched(to, how));
    let [east, held] = [0, 0];
    const world = { cells: 4, side: [3200, 3200], zooms: [0, 4] };
    const chunks = new Chunks(new URLSearchParams(), world, {
        onLoad: () => (held++, chunks.update(east, -1e9, 2)),
        onDrop: () => held--,
    });
    const covering = (x, z) => chunks.drawn.filter(({ chunk, quarters }) => {
        const [u, v] = [(x - chunk.west) / chunk.width, (z - chunk.north) / chunk.depth];
        return u >= 0 && u < 1 && v >= 0 && v < 1 && quarters[(u >= 0.5) + 2 * (v >= 0.5)];
    }).length;
    chunks.update(east, -1e9, 2);
    await chunks.until();
    for (; east < 9000; east += 450) {
        chunks.update(east, -1e9, 2);  // what has not come yet must leave no gap either
        const ring = Array.from({ length: 200 }, (_, i) =>
            covering(east + 15 * i * Math.sin(i), -1e9 + 15 * i * Math.cos(i)));
        await chunks.until();
        looks.push({ held, covers: [...new Set(ring)], under: chunks.under(east, -1e9).chunk.z });
    }
    return looks;
}"""
PAST_A_HOUSE = """async () => {
    const { Walker } = await import("./walker.js");
    const walker = Object.assign(new Walker(), { bearing: 90 });
    const [low, high] = [[-3, 0, -2], [3, 6, 2]];
    const house = { east: 10, south: 0, height: 0, sin: 1, cos: 0, low, high };
    const wish = { ahead: 1, right: 0, up: 0, turn: 0, tilt: 0, isHurrying: true };
    walker.move(wish, 2, [house]);
    const stopped = walker.east;
    walker.isFlying = true;
    walker.move(wish, 2, [house]);
    return [stopped, walker.east];
}"""


def chunk(client, **query):
    response = client.get("/api/chunk", params=query)
    assert response.status_code == 200, response.text
    start = 4 + int.from_bytes(response.content[:4], "little")
    places = json.loads(response.content[4:start])["arrays"]
    return {
        name: np.frombuffer(response.content, kind, count, start + offset)
        for name, (kind, offset, count) in places.items()
    }


def heights_of(found):
    return found["heights"].reshape(131, 131)[1:-1, 1:-1]


@pytest.mark.parametrize(("x", "y"), [(100, 90), (-900_000_000, 800_000_000)])
def test_a_chunk_is_the_tile_and_its_props_stand_on_it(client, x, y):
    found = chunk(client, seed=42, sea=0, z=8, x=x, y=y)
    heights = heights_of(found)
    tile = terrain.generate(seed=42, sea=0, tile=(8, x, y), size=129)
    assert np.array_equal(heights, tile.height)
    east, up, south = found["props"].reshape(-1, 11).T[:3]
    rows, columns = (np.rint(at * 1.28).astype(int) for at in (south, east))
    assert np.median(np.abs(up - heights[rows, columns])) < 0.3


def test_the_walk_starts_on_dry_gentle_ground(client):
    for seed in range(3):
        query = {"seed": seed, "shape": "island", "extent": 2048, "relief": 200}
        east, south, _ = client.get("/api/walk", params=query).json()["start"]
        heights = terrain.generate(**query, size=129).height
        row, column = round(south / 16), round(east / 16)
        assert heights[row, column] >= 1
        assert np.hypot(*np.gradient(heights, 16))[row, column] < 0.2


def test_a_long_flight_leaves_no_gap_and_holds_a_level_count_of_chunks(page):
    visit(page, NO_WALK)
    looks = page.evaluate(FLIGHT)
    assert {(*look["covers"], look["under"]) for look in looks} == {(1, 4)}
    held = [look["held"] for look in looks]
    assert max(held[10:]) <= 1.1 * max(held[:10])


def test_a_wall_stops_a_runner_but_not_a_flyer(page):
    visit(page, NO_WALK)
    stopped, flown = page.evaluate(PAST_A_HOUSE)
    assert (stopped, flown > 20) == (pytest.approx(10 - 2 - 0.5), True)


def stance(page):
    text = page.evaluate("new URLSearchParams(location.hash.slice(1)).get('walk')")
    return [float(number) for number in text.split(",")]


def eye(page):
    return float(page.locator("#walk-facts b").text_content().removesuffix(" m"))


def test_keys_and_a_thumb_walk_across_the_join_of_two_tiles(page):
    page.set_viewport_size({"width": 320, "height": 440})
    visit(page, f"{WALK}&walk=98.5,50,90,-20")
    west, east = (terrain.generate(**SMALL, tile=(0, x, 0), size=129).height for x in (0, 1))
    profile = np.concatenate((west[64], east[64, 1:]))

    def expect_feet_on_the_ground():
        ground = np.interp(stance(page)[0] * 1.28, np.arange(257), profile)
        assert eye(page) == pytest.approx(ground + 1.7, abs=0.1)

    expect_feet_on_the_ground()
    page.keyboard.down("w")
    page.wait_for_function("() => parseFloat(location.hash.split('walk=')[1]) > 100.5")
    page.keyboard.up("w")
    assert stance(page)[1:] == [50, 90, -20]
    expect_feet_on_the_ground()

    touch = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [(60, 110)]), ("touchMove", [(60, 160)])):
        fingers = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function("() => parseFloat(location.hash.split('walk=')[1]) < 99.5")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.keyboard.press("f")
    settle(page)
    assert stance(page)[4] == pytest.approx(eye(page), abs=0.06)  # a flyer's height is kept too
    assert int(page.locator("#walk").get_attribute("data-triangles")) > 10_000
