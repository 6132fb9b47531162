"""What a reader types is kept, shown again, and theirs to take away or to clear."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from tests.checkout import ROOT
from tests.site.browser import axe
from tests.site.browser.hands import InChromium
from tests.site.browser.pages import BIRDS, PHONE

pytestmark = pytest.mark.full
QUESTION = "#question-two-birds-by-hand"
OTHER = "#a-line-and-its-two-sides > .cell:not(.tag_hide-input)"
STORE = """(entries) => Object.entries(entries).forEach(([key, record]) =>
  localStorage.setItem(key, JSON.stringify(record)))"""


def edit(page, cell, code):
    hands = InChromium(page)
    hands.click(f"{cell} button", "Edit")
    hands.chord("Control+a")
    hands.type(code)


def answer(page, text):
    hands = InChromium(page)
    hands.click(f"{QUESTION} input")
    hands.chord("Control+a")
    hands.type(text)


def test_two_tabs_keep_each_others_work(visit):
    one = visit("tour", formulas=False)
    two = one.context.new_page()
    two.goto(one.url)
    edit(one, BIRDS, "first")
    edit(two, OTHER, "second")
    expect(two.locator(f"{BIRDS} textarea")).to_have_value("first")
    InChromium(two).click(f"{BIRDS} textarea")
    two.keyboard.type(" more")
    expect(one.locator(f"{BIRDS} textarea")).to_have_value("first more")
    one.reload()
    expect(one.locator(f"{OTHER} textarea")).to_have_value("second")


def test_work_stored_in_version_1_opens_and_another_books_is_left_alone(visit, address):
    stored = json.loads((ROOT / "tests/release/work-1.json").read_text())
    page = visit("tour", formulas=False)
    page.evaluate(STORE, stored)
    page.reload()
    expect(page.locator(f"{QUESTION} .said")).to_contain_text(
        "Not yet. That is in bits"
    )
    page.locator(".leftovers summary").click()
    assert page.locator(".leftovers pre").all_inner_texts() == ["print('<b>gone</b>')"]

    page.goto(f"{address}cross-entropy/log-loss.html")
    cell = page.locator(".tag_answer", has_text="def mean_surprise")
    cell.get_by_role("button", name="Undo reset").click()
    expect(page.locator("textarea")).to_have_value("# Set aside.")

    page.goto(f"{address}appendix/your-work.html")
    progress = page.locator("#progress")
    expect(progress.locator(".again")).to_contain_text("Two birds by hand")
    expect(progress).to_contain_text("1 of 4 correct, 1 to try again")
    expect(progress).to_contain_text("On a page that has gone.")
    page.set_viewport_size(PHONE)
    assert axe.faults(page) == []
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear everything").click()
    expect(progress).to_contain_text("holds none of your work")
    left = set(page.evaluate("Object.keys(localStorage)")) & stored.keys()
    assert left == {key for key in stored if " /other/ " in key} != set()


@pytest.mark.parametrize("how", ["full", "blocked"])
def test_work_that_cannot_be_saved_says_so(visit, how):
    page = visit("tour", formulas=False)
    if how == "full":
        page.evaluate("""() => { for (let size = 2 ** 23, k = 0; size >= 1; k++)
          try { localStorage.setItem(k, "x".repeat(size)) } catch { size /= 2 } }""")
    else:
        page.add_init_script("""Object.defineProperty(window, "localStorage",
          { get() { throw new DOMException("Access is denied", "SecurityError") } })""")
        page.reload()
    edit(page, BIRDS, "mine")
    expect(page.locator(BIRDS).get_by_role("status")).to_contain_text("Not saved")
    expect(page.locator(f"{BIRDS} textarea")).to_have_value("mine")
    answer(page, "1.04\n")
    expect(page.locator(f"{QUESTION} .said")).to_contain_text("Correct. Not saved")
    if how == "blocked":
        page.faults.clear()  # The theme's own scripts do not expect it.


@pytest.mark.parametrize("from_a_folder", [True, False])
def test_a_notebook_holds_the_readers_work(visit, site, address, from_a_folder):
    page = visit("tour", f"{site.as_uri()}/" if from_a_folder else address)
    expect(page.get_by_text("Download with your work")).to_be_hidden()
    edit(page, BIRDS, "mine = 1")
    answer(page, "0,5")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download with your work").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    books = [cell.source for cell in nbformat.read(site / "tour.ipynb", 4).cells]
    mine = [cell.source for cell in notebook.cells]
    assert [s.strip() for s in mine if s not in books] == [
        "mine = 1",
        "Your answer: 0,5",
    ]
    assert len(mine) == len(books) + 1
