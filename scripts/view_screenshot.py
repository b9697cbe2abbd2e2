"""Remakes docs/images/view.webp. It needs the extra "test", and Chromium on PATH."""

import io
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from terrain.view.server import Preview

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "view.webp"
SHOWN = "/?preset=alpine&seed=42&sea=0.25&export=godot"
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"


@contextmanager
def opened_page(width: int, height: int, density: float = 1) -> Iterator[Page]:
    """A page whose addresses are those of a preview of its own. It may be given more styles."""
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on PATH.")
    with Preview().in_background() as preview, sync_playwright() as playwright:
        flags = ["--no-first-run", *QUIET.split()]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(
            base_url=preview.origin,
            viewport={"width": width, "height": height},
            device_scale_factor=density,
            reduced_motion="reduce",
            bypass_csp=True,
        )
        page.set_default_timeout(900_000)
        yield page
        browser.close()


def settle(page: Page) -> None:
    page.wait_for_selector("#stage[aria-busy=false]")
    if page.is_visible("#problem"):
        sys.exit(page.inner_text("#problem span"))


def main() -> None:
    with opened_page(1440, 900, 1.5) as page:
        page.goto(SHOWN)
        settle(page)
        page.wait_for_selector("#thumbnails .stale", state="detached")
        Image.open(io.BytesIO(page.screenshot())).save(PICTURE, quality=86, method=6)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
