"""Every page and every live figure, in a second browser."""

import pytest

from tests.site.browser import pages

pytestmark = pytest.mark.full
LEFT = "\ue012"  # WebDriver's code for the left arrow.
READOUT = "document.querySelector('.readout').innerText"
PICTURE = "document.querySelector('.axes').innerHTML"


@pytest.fixture
def visit(tab):
    """Open a page. The test fails on any console error or outside request."""

    def open_page(name, viewport):
        tab.tell("browsingContext.setViewport", viewport=viewport)
        url = f"{tab.address}{name}.html"
        tab.tell("browsingContext.navigate", url=url, wait="complete")
        tab.evaluate(pages.SETTLE)
        return tab

    tab.faults.clear()
    yield open_page
    assert not tab.faults


def centre(page, selector):
    """Bring the last match into view, and say where it is."""
    return page.evaluate(
        f"""(() => {{
          const found = [...document.querySelectorAll("{selector}")].at(-1);
          found.scrollIntoView({{ block: "center", behavior: "instant" }});
          const {{ x, y, width, height }} = found.getBoundingClientRect();
          return [x + width / 2, y + height / 2];
        }})()"""
    )


@pytest.mark.parametrize("name", pages.ALL_PAGES)
def test_page_on_a_phone(visit, name):
    page = visit(name, pages.PHONE)
    page.evaluate(pages.UNFOLD)
    page.evaluate(pages.SETTLE)
    assert page.evaluate(pages.UNDRAWN_FORMULAS) == 0
    assert page.evaluate(pages.CLIPPED) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= pages.PHONE["width"]


@pytest.mark.parametrize("kind", pages.FIGURES)
def test_figure_follows_the_mouse_and_the_keys_and_resets(visit, kind):
    page = visit(pages.FIGURES[kind], {"width": 1280, "height": 900})
    page.evaluate(pages.KEEP_ONLY % kind)

    def state():
        return page.evaluate(READOUT), page.evaluate(PICTURE)

    start = state()
    controls = ".handle.chosen", ".handle", ".sliders input"
    present = (c for c in controls if page.evaluate(f"!!document.querySelector('{c}')"))
    x, y = centre(page, next(present))
    page.drag((x, y), (x - 20, y + 5), (x - 40, y + 10))
    dragged = state()
    assert dragged[0] != start[0] and dragged[1] != start[1]
    page.press(LEFT * 5)
    assert page.evaluate(PICTURE) != dragged[1]
    page.drag(centre(page, ".buttons button"))
    assert state() == start
