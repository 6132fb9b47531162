"""A real click copies what the tests of pasted code take it to copy."""

import pytest

from tests.site.browser.pages import UNFOLD
from tests.site.cells import PYTHON, copies

pytestmark = pytest.mark.full


@pytest.mark.parametrize(
    "name", ["cross-entropy/log-loss", "recipes/score-text", "appendix/api"]
)
def test_each_button_copies_only_code_and_all_that_it_needs(visit, name):
    page = visit(name, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate(UNFOLD)
    assert page.locator(".output .copybtn").count() == 0
    for pre, copy in zip(page.locator(PYTHON).all(), copies(name), strict=True):
        pre.locator("+ .copybtn").click()
        pre.locator("+ .copybtn.success").wait_for()
        assert page.evaluate("navigator.clipboard.readText()").strip() == copy.code


def test_a_button_says_what_it_adds_and_copies_the_readers_edits(visit):
    page = visit("tour", permissions=["clipboard-read", "clipboard-write"])
    cell = page.locator(".cell", has_text="a, b = np.array").first
    cell.get_by_role("button", name="Edit").click()
    code = cell.locator("textarea").input_value()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code.replace("), 3", "), 2.5"))
    later = page.locator(".cell", has_text="def loss_at")
    later.get_by_role("button", name="Copy, with 2 earlier blocks").click()
    later.locator(".copybtn.success").wait_for()
    assert "), 2.5" in page.evaluate("navigator.clipboard.readText()")
