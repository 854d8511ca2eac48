"""Diagrams and filters in a real browser, at the size of a phone."""

import pytest

from tests.web.conftest import watched_tab
from tests.web.test_browser import served  # noqa: F401

expect = pytest.importorskip("playwright.sync_api").expect

SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll('.canvas text')].filter((text) => text.textContent)
    .map((text) => text.getBoundingClientRect().height))"""
WIDTH = "document.querySelector('.canvas svg').getBoundingClientRect().width"
LEFT = "document.querySelector('.canvas').scrollLeft"


@pytest.fixture
def phone(browser, served):  # noqa: F811
    with watched_tab(
        browser, base_url=served.url, viewport={"width": 390, "height": 800}, has_touch=True
    ) as tab:
        yield tab


def middle(tab):
    box = tab.locator(".canvas").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + 150


def touch(tab, *steps):
    """Each step is where the fingers are, as distances to the right of the diagram's middle."""
    (x, y), screen = middle(tab), tab.context.new_cdp_session(tab)
    for kind, fingers in zip(
        ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"], [*steps, ()], strict=True
    ):
        points = [{"x": x + across, "y": y, "id": number} for number, across in enumerate(fingers)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_every_diagram_can_be_read_as_it_opens(phone):
    for path in ("/family/aldric", "/graph/aldric", "/timeline", "/timeline/aldric", "/planes"):
        phone.goto(path)
        assert phone.evaluate(SMALLEST_TEXT) >= 12, path
        assert phone.evaluate("document.documentElement.scrollWidth") == 390, path


def test_a_diagram_zooms_and_pans(phone):
    phone.goto("/graph/aldric")

    def grows(measure, action):
        before = phone.evaluate(measure)
        action()
        phone.wait_for_function(f"(before) => {measure} > before + 10", arg=before)

    def drag():
        x, y = middle(phone)
        phone.mouse.move(x, y)
        phone.mouse.down()
        phone.mouse.move(x - 60, y, steps=3)
        phone.mouse.up()

    grows(WIDTH, phone.get_by_role("button", name="Zoom in").click)
    grows(WIDTH, lambda: phone.locator(".canvas").press("+"))
    grows(LEFT, drag)
    grows(WIDTH, lambda: phone.mouse.wheel(0, -100))
    phone.get_by_role("button", name="Fit").click()
    assert phone.evaluate(WIDTH) <= 390
    phone.get_by_role("button", name="Reset").click()
    grows(WIDTH, lambda: touch(phone, (-30, 30), (-45, 45), (-60, 60)))
    grows(LEFT, lambda: touch(phone, (60,), (30,), (0,), (-30,)))
    grows(LEFT, lambda: phone.locator(".canvas").press("ArrowRight"))
    assert phone.url.endswith("/graph/aldric")


def test_a_list_narrows_as_one_types(phone):
    phone.goto("/type/Person")
    phone.get_by_label("Filter by name").press_sequentially("ARRIC")
    expect(phone.locator(".entries h3")).to_have_text(["Garrick the Cooper"])
    expect(phone.locator("#tally")).to_have_text("1 entry")
