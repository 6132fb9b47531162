"""Every page, as a reader's browser meets it."""

import gzip
from urllib.parse import urlsplit

import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from tests.site.browser import axe, pages

pytestmark = pytest.mark.full
FETCH_PLOTS = """Promise.all([...document.images].filter((i) => i.checkVisibility())
  .map((image) => Object.assign(image, { loading: "eager" }).decode()))"""


def assert_readable(page, theme, other):
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    page.evaluate(pages.SETTLE)
    assert page.locator(f"img.only-{other}:visible").count() == 0
    openers = page.get_by_role("button", name="Enlarge or save")
    assert openers.count() == page.locator(".plot").count()
    assert page.evaluate(pages.CLIPPED) == []
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"]
    assert axe.faults(page) == []


@pytest.mark.parametrize("name", pages.ALL_PAGES)
def test_on_a_desk_in_the_light_and_a_phone_in_the_dark(visit, site, name):
    page = visit(name, color_scheme="light")
    assert page.evaluate(pages.UNDRAWN_FORMULAS) == 0
    page.evaluate(FETCH_PLOTS)
    files = {site.parent / urlsplit(url).path[1:] for url in page.loaded}
    weight = sum(len(gzip.compress(file.read_bytes())) for file in files)
    print(f"{name} weighs {weight / 1000:.0f} kB gzipped")
    assert weight < 550_000
    page.evaluate(pages.UNFOLD)
    assert_readable(page, "light", "dark")

    page.set_viewport_size(pages.PHONE)
    page.emulate_media(color_scheme="dark")
    assert_readable(page, "dark", "light")


def test_one_faint_word_of_code_would_be_found(visit):
    page = visit("appendix/writing")
    page.locator("pre span.n").last.evaluate("word => (word.style.color = '#ccc')")
    (fault,) = axe.faults(page)
    assert fault.startswith("color-contrast")


def test_from_a_file(visit, site):
    page = visit("cross-entropy/log-loss", base=f"{site.as_uri()}/")
    assert page.locator("mjx-container").count() > 50
    assert page.evaluate(pages.UNDRAWN_FORMULAS) == 0
    assert page.locator("figure.live").count() == 1
    first = page.locator(".plot img:visible").first
    assert first.evaluate("image => image.decode().then(() => image.naturalWidth)")


@pytest.mark.parametrize("name", [p for p in pages.ALL_PAGES if "answers/" in p])
def test_an_answer_is_on_a_laptops_first_screen(visit, name):
    page = visit(name, viewport={"width": 1366, "height": 650})
    code = page.locator(".cell_input").first.bounding_box()
    assert page.locator("div.math").first.bounding_box()["y"] < code["y"]
    assert code["y"] + code["height"] <= 650


def test_every_icon_is_in_the_font_that_is_left(visit, site):
    (path,) = site.rglob("fa-solid-900.woff2")
    held = set(map(chr, TTFont(path).getBestCmap()))
    shown = visit("recipes/train").evaluate(
        """[...document.querySelectorAll("*")]
          .flatMap((e) => ["::before", "::after"].map((p) => getComputedStyle(e, p)))
          .filter(({ fontFamily }) => fontFamily.includes("Awesome"))
          .map(({ content }) => content).join("")"""
    )
    icons = {letter for letter in shown if not letter.isascii()}
    assert len(icons) >= 8 and icons <= held and len(held) < 50
