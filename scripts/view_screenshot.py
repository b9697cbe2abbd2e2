"""Remakes docs/images/view.webp. It needs the extra "test", and Chromium on PATH."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import ViewportSize, sync_playwright

from terrain.view.server import Preview

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "view.webp"
SHOWN = "/?preset=alpine&seed=42&sea=0.25&export=godot"
WINDOW = ViewportSize(width=1440, height=900)
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on PATH.")
    with Preview().in_background() as preview, sync_playwright() as playwright:
        flags = ["--no-first-run", *QUIET.split()]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport=WINDOW, device_scale_factor=1.5, reduced_motion="reduce")
        page.set_default_timeout(300_000)
        page.goto(preview.origin + SHOWN)
        page.wait_for_selector("#stage[aria-busy=false]")
        if page.is_visible("#problem"):
            sys.exit(page.inner_text("#problem span"))
        page.wait_for_selector("#thumbnails .stale", state="detached")
        Image.open(io.BytesIO(page.screenshot())).save(PICTURE, quality=86, method=6)
        browser.close()
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
