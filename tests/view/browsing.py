"""What a user does in the page, and sees there."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

NO_OVERLAYS = "for (const part of document.querySelectorAll('.corner')) part.style.opacity = 0"


def settle(page):
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")


def visit(page, address):
    page.goto(address)
    settle(page)


def picture(page):
    settle(page)
    page.evaluate(NO_OVERLAYS)
    png = page.screenshot(clip=page.locator("#stage").bounding_box())
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"), int)


def share_changed(before, after):
    return (np.abs(before - after).max(-1) > 12).mean()


def command(page):
    settle(page)
    return page.locator("#command").text_content()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def centre_of(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, selector, right, down, steps=3):
    x, y = centre_of(page, selector)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=steps)
    page.mouse.up()


def tab_to(page, selector):
    for _ in range(100):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def forgive_refusals(page):
    assert page.errors
    page.errors[:] = [error for error in page.errors if "status of 400" not in error]


def holes_in_map(page):
    return page.locator("#map").evaluate("""canvas => canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height)
        .data.filter((value, i) => i % 4 === 3 && value < 255).length""")
