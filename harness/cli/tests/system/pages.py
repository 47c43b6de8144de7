"""What the tests of the pages share. SCREENSHOTS names a folder for pictures."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

DESKTOP = {"width": 1100, "height": 800}
PHONE = {"width": 360, "height": 740}
at_both_widths = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}-{page.viewport_size['width']}.png")


def fits_the_width(page):
    too_wide = "(one) => one.scrollWidth > one.clientWidth"
    return not page.evaluate(
        f"[document.documentElement, ...document.querySelectorAll('dialog')].some({too_wide})"
    )


def line_of(page):
    """The moves that are made on the explorer's board."""
    steps = page.locator("#line button").all_text_contents()
    current = page.locator("#line [aria-current]").all_text_contents()
    return [step.split(" ")[1] for step in steps[: steps.index(current[0]) + 1]] if current else []


def on_screen(page, point):
    """Where a point of the board's drawing is, in hundredths of a cell."""
    page.locator("#board > svg").scroll_into_view_if_needed()
    return page.evaluate(
        """(at) => { const matrix = document.querySelector("#board > svg").getScreenCTM();
           const { x, y } = new DOMPoint(...at).matrixTransform(matrix); return [x, y]; }""",
        point,
    )


def click_a_move(page):
    """Makes a move with nothing but clicks on the board, the best where the page knows it."""
    made = page.locator("#line button").count()
    for _ in range(4):
        page.locator(".choices button").or_(page.locator(".badge:not(.beyond)")).last.wait_for()
        choices = page.locator(".choices button")
        (choices if choices.count() else page.locator(".badge:not(.beyond)")).first.click()
        if page.locator("#line button").count() > made:
            return
    expect(page.locator("#line button")).to_have_count(made + 1)
