"""How soon Walk shows ground, and what a long flight holds: python benchmarks/walk.py

It needs the extra "test", and Chromium on PATH. Frames are counted as the page issues them.
"""

import sys
import time
from pathlib import Path

from playwright.sync_api import Page

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from view_screenshot import opened_page, settle

LAND = "/?seed=42&sea=0&extent=6400&relief=500"
LEGS, LEG_METRES, FLYING_HEIGHT = 6, 8000, 900
TARGET_SECONDS = 3
# Without a GPU a frame takes seconds, and the flight needs only its counts.
SKIP_DRAWING = """for (const name of Object.keys(WebGL2RenderingContext.prototype))
    if (/^(draw(Arr|Elem)|blit)/.test(name)) WebGL2RenderingContext.prototype[name] = () => {}"""


def seconds_to_ground(page: Page) -> float:
    """From choosing Walk to the first frame with ground in it being issued."""
    page.goto("about:blank")
    page.goto(f"{LAND}#view=map&detail=full")
    settle(page)
    start = time.perf_counter()
    page.get_by_role("radio", name="Walk").check()
    page.wait_for_selector("#walk[data-triangles]")
    return time.perf_counter() - start


def report(page: Page, label: str) -> None:
    settle(page)
    counts = page.evaluate("({ ...document.getElementById('walk').dataset })")
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    heap = tools.send("Runtime.getHeapUsage")
    megabytes = (heap["usedSize"] + heap["backingStorageSize"]) / 1e6
    print(
        f"{label:12}{int(counts['triangles']):10,} triangles{counts['calls']:>5} calls"
        f"{counts['chunks']:>5} chunks{megabytes:5.0f} MB",
        flush=True,
    )


def main() -> None:
    with opened_page(960, 640) as page:
        page.add_init_script(SKIP_DRAWING)
        seconds = [seconds_to_ground(page) for _ in range(2)][-1]
        print(f"Ground after {seconds:.1f} s, warm; the target is {TARGET_SECONDS} s", flush=True)
        report(page, "On foot")
        for leg in range(LEGS):
            place = f"{leg * LEG_METRES},3000,90,-15,{FLYING_HEIGHT}"
            page.evaluate("place => (location.hash = `view=walk&walk=${place}`)", place)
            page.wait_for_selector(f"#walk-facts:has-text('{leg * LEG_METRES:,} m east')")
            report(page, f"{leg * LEG_METRES // 1000} km")


if __name__ == "__main__":
    main()
