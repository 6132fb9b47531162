"""Each lab, worked through with a real Pyodide."""

import re

import pytest
from playwright.sync_api import expect

from tests.checkout import LABS
from tests.labs.steps import altered, steps

pytestmark = pytest.mark.full


def cell_of(page, name):
    return page.locator(".tag_answer").nth(list(steps(lab_of(page))).index(name))


def lab_of(page):
    return page.url.rpartition("/")[2].removesuffix(".html")


def checked(page, name, code=None):
    """The verdict on a step, after typing other code over it."""
    cell = cell_of(page, name)
    if code is None:
        cell.get_by_role("button", name="Check").click()
    else:
        cell.get_by_role("button", name="Edit").click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(code)
        page.keyboard.press("Shift+Enter")
    expect(cell.locator(".run-bar [role=status]")).to_have_text(
        re.compile(r"^(Correct|Not yet)\.")
    )
    return cell.locator(".your-run").inner_text()


@pytest.mark.parametrize("name", LABS)
def test_each_step_fails_as_it_starts_and_passes_when_solved(open_page, name):
    page = open_page(name)
    for function, step in steps(lab_of(page)).items():
        assert "Not yet. Your function returns" in checked(page, function)
        said = checked(page, function, step.solution)
        assert "Correct." in said and "the book's answer" not in said, said
    last = page.locator("#see-it-work > .cell:not(.tag_hide-input)").last
    printed = last.locator(".cell_output pre").text_content()
    last.get_by_role("button", name="Run").click()
    expect(last.locator(".run-bar [role=status]")).to_have_text("Finished.")
    expect(last.locator(".your-run .text")).to_have_text(printed)
    expect(last.locator(".your-run")).not_to_contain_text("the book's answer")


def test_a_later_step_uses_the_readers_function_until_they_ask_for_ours(open_page):
    page = open_page("labs/losses")
    right = steps("losses")["cross_entropy"].solution
    said = checked(page, "cross_entropy", right)
    assert "Correct." in said and "This used the book's answer to Step 2." in said

    naive = altered("losses", "log_softmax", " - logits.max(axis=1, keepdims=True)", "")
    assert "overflows" in checked(page, "log_softmax", naive)
    assert "so mend step 2 first" in checked(page, "cross_entropy")
    cell_of(page, "log_softmax").get_by_label("Use the book's answer").check()
    assert "Correct." in checked(page, "cross_entropy")


def test_an_endless_loop_an_error_and_a_list_each_get_their_words(open_page):
    page = open_page("labs/logistic-regression")
    for body, words in [
        ("while True:\n        z = z + 1", "it was stopped"),
        ("return z.sigmoid()", "in the line: return z.sigmoid()"),
        ("return list(1 / (1 + 2.718281828**-z))", "Correct. Later steps"),
    ]:
        assert words in checked(page, "sigmoid", f"def sigmoid(z):\n    {body}")
